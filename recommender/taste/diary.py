"""The films that a member has watched, read in one query."""

from typing import NamedTuple

from django.db.models import Q

from accounts.models import Member
from accounts.stance import CRITERIA, LIKED_FROM

FEWEST_RATERS = 5  # for a film's average to stand for the crowd


class Entry(NamedTuple):
    film_id: int
    thumb: int
    stars: float | None
    year: int | None
    genres: list[str]
    directors: list[str]
    crowd: float | None
    scores: dict[str, float | None]

    @property
    def liked(self) -> bool:
        return self.thumb > 0 or (self.stars or 0) >= LIKED_FROM

    @property
    def gap(self) -> float | None:
        """The member's stars less the crowd's. A thumb is not stars, so it has none."""
        return self.stars - self.crowd if self.stars and self.crowd else None


def diary_of(member: Member) -> list[Entry]:
    watched = member.opinions.filter(~Q(thumb=0) | Q(stars__isnull=False) | Q(seen=True))
    about_film = ("year", "genres", "directors", "rating_mean", "rating_count")
    rows = watched.order_by("pk").values_list(
        "film_id", "thumb", "stars", *(f"film__{name}" for name in about_film), *CRITERIA
    )
    return [
        Entry(
            *(film_id, thumb, stars, year, genres, directors),
            crowd=mean if raters >= FEWEST_RATERS else None,
            scores=dict(zip(CRITERIA, scores, strict=True)),
        )
        for film_id, thumb, stars, year, genres, directors, mean, raters, *scores in rows
    ]
