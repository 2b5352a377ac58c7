"""What the API takes and gives. The descriptions are its reference page."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Literal

from ninja import Field, Schema
from pydantic import ConfigDict

from accounts.feedback import Feedback
from accounts.links import absolute_url
from recommender.engine.serving.reasons import Kind
from recommender.serving.cards import Card

MOST_FILMS = 100
LARGEST_ID = 2**62

Stars = Annotated[float, Field(ge=0.5, le=5, multiple_of=0.5, strict=True)]
Thumb = Annotated[Literal[-1, 0, 1], Field(description="1 is a like, -1 a dislike, 0 neither.")]


class Count(Schema):
    count: int = Field(12, ge=1, le=MOST_FILMS, description="How many films to give.")


class Slice(Schema):
    limit: int = Field(50, ge=1, le=MOST_FILMS, description="How many to give.")
    offset: int = Field(0, ge=0, le=LARGEST_ID, description="How many to pass over first.")

    @property
    def span(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


class Opinion(Schema):
    """Your whole opinion of a film. In a change, what is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")

    thumb: Thumb = 0
    stars: Stars | None = Field(None, description="In halves.")
    seen: bool = False
    watchlist: bool = False
    dismissed: bool = Field(False, description="Not interested.")
    muted: bool = Field(False, description="Not used for picks.")
    story: Stars | None = None
    action: Stars | None = None
    direction: Stars | None = None
    visuals: Stars | None = None

    @classmethod
    def of(cls, feedback: Feedback) -> "Opinion":
        return cls(**asdict(feedback))


class Reason(Schema):
    """Why a film suits you."""

    text: str = Field(description="As the site words it.")
    kind: Kind
    film_ids: list[int] = Field(description="The films of yours behind it, strongest first.")


class Film(Schema):
    """A film, as it stands for you."""

    id: int
    title: str
    year: int | None
    genres: list[str]
    imdb_id: str | None = Field(description="Such as tt0133093.")
    tmdb_id: int | None
    url: str = Field(description="Its page on this site.")
    average_stars: float | None = Field(description="The community's.")
    predicted_stars: float | None = Field(description="Null once you have had your say.")
    reason: Reason | None = Field(description="Null once you have had your say.")
    opinion: Opinion

    @classmethod
    def of(cls, card: Card, imdb_id: str, tmdb_id: int | None) -> "Film":
        reason = None
        if pick := card.pick:
            cited = list(pick.reason.film_ids)
            reason = Reason(text=card.reason, kind=pick.reason.kind, film_ids=cited)
        return cls(
            id=card.id,
            title=card.title,
            year=card.year,
            genres=card.genres,
            imdb_id=imdb_id or None,
            tmdb_id=tmdb_id,
            url=absolute_url(card.url),
            average_stars=card.rating_mean,
            predicted_stars=round(float(pick.stars), 2) if pick else None,
            reason=reason,
            opinion=Opinion.of(card.feedback),
        )


class Films(Schema):
    """A list, the best first."""

    films: list[Film]


class Watchlist(Schema):
    """Part of your watchlist, the latest first."""

    total: int
    films: list[Film]


class DatedOpinion(Schema):
    """An opinion, and the film that it is about."""

    film_id: int
    title: str
    year: int | None
    opinion: Opinion
    rated_at: datetime | None
    updated_at: datetime


class Opinions(Schema):
    """Some of your opinions, the latest first."""

    total: int
    opinions: list[DatedOpinion]
