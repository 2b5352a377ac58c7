"""The one shape that every data set is read into."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

FEWEST_STARS, MOST_STARS = 0.5, 5.0


@dataclass(frozen=True)
class RatingScale:
    """The marks that a set's raters chose from."""

    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"

    @property
    def stars_per_mark(self) -> float:
        """Divide an error in stars by this to state it on the original scale."""
        if self.high == MOST_STARS:
            return 1.0
        return (MOST_STARS - FEWEST_STARS) / (self.high - self.low)

    def to_stars(self, marks: ArrayLike) -> NDArray[np.float32]:
        """Leave five-star marks as they are, and stretch any others over 0.5 to 5."""
        stars = MOST_STARS - (self.high - np.asarray(marks, np.float32)) * self.stars_per_mark
        return np.maximum(stars, FEWEST_STARS).astype(np.float32, copy=False)


HALF_STARS = RatingScale(0.5, 5)
WHOLE_STARS = RatingScale(1, 5)
OUT_OF_TEN = RatingScale(1, 10)


@dataclass
class FilmRecord:
    """What a set says about one film, under the names of `Film`'s fields."""

    title: str = ""
    other_titles: list[str] = field(default_factory=list)
    year: int | None = None
    genres: list[str] = field(default_factory=list)
    overview: str = ""
    overview_source: str = ""
    directors: list[str] = field(default_factory=list)
    cast: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    runtime: int | None = None
    languages: list[str] = field(default_factory=list)
    listed_poster: str = ""
    imdb_id: int | None = None
    tmdb_id: int | None = None


@dataclass(frozen=True, eq=False)
class RatingSet:
    """A set in memory. Every rated film is in `films`, and a rater rates a film once."""

    name: str
    credit: str
    scale: RatingScale
    films: dict[int, FilmRecord]  # by movie_id
    # rater (int32, from 0), movie_id, stars (0.5 to 5), time (Unix seconds or NaN); file order
    ratings: pd.DataFrame
    tags: pd.DataFrame | None = None  # movie_id, tag, count
    genome: pd.DataFrame | None = None  # movie_id, tag, relevance (0 to 1)
    raters: pd.DataFrame | None = None  # row n is rater n: any of age, gender, occupation, country
    criteria: pd.DataFrame | None = None  # row n is rating n: one column of stars per criterion
    evaluation_only: str = ""  # why the set cannot be a site's catalogue, if it cannot
