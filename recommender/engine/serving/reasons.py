"""Why a film was picked, as data. `recommender.serving.wording` puts it into words."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    LIKED = "liked"
    LIKED_AND_GENRE = "liked_and_genre"
    SERIES = "series"
    DIRECTOR = "director"
    CAST = "cast"
    GENRE_PAIR = "genre_pair"
    SIMILAR = "similar"
    GENRE = "genre"
    LIKED_DIRECTOR = "liked_director"
    LIKED_GENRE = "liked_genre"  # shown by the likes, where `GENRE` was chosen
    CRITERION = "criterion"
    HISTORY = "history"  # the history as a whole, with no one liked film behind it
    POPULAR = "popular"
    ACCLAIMED = "acclaimed"
    LONG_SHOT = "long_shot"  # nothing speaks for the film
    NEW = "new"  # newer than the model


@dataclass(frozen=True)
class Reason:
    kind: Kind
    film_ids: tuple[int, ...] = ()  # films that the viewer liked, closest first
    genre: str = ""
    person: str = ""
    criterion: int | None = None
    signal: str = ""  # the one that contributed most


@dataclass(frozen=True)
class Pick:
    film_id: int
    score: float
    stars: float
    reason: Reason


@dataclass(frozen=True)
class Breakdown:
    signals: list[tuple[str, float]]  # label and contribution, against a typical candidate
    films: list[tuple[int, float]]  # id, and how far the score would fall without that film
