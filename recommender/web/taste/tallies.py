"""How many films a member has watched of each genre, decade, director and rating."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from accounts.feedback import HALF_STARS
from recommender.engine.arrays import Mask
from recommender.web.taste.watched import WatchedFilms, mean_of_known

MOST_BARS = 10
FEWEST_BY_DIRECTOR = 2

Groups = Mapping[str, list[int]]  # each label's rows in `WatchedFilms`


@dataclass(frozen=True)
class Tally:
    label: str
    films: int
    liked: int
    stars: float | None  # the mean, where any were given
    length: float  # percent of the chart's longest bar
    liked_length: float


def genres(watched: WatchedFilms) -> list[Tally]:
    return _leaders(
        watched, {name: _rows(has) for name, has in watched.genres.items() if has.any()}
    )


def directors(watched: WatchedFilms) -> list[Tally]:
    groups = defaultdict(list)
    for row, names in enumerate(watched.directors):
        for name in names:
            groups[name].append(row)
    regulars = {name: rows for name, rows in groups.items() if len(rows) >= FEWEST_BY_DIRECTOR}
    return _leaders(watched, regulars)


def decades(watched: WatchedFilms) -> list[Tally]:
    """From the first to the last, empty ones included."""
    starts = watched.years // 10 * 10
    if np.isnan(starts).all():
        return []
    span = range(int(np.nanmin(starts)), int(np.nanmax(starts)) + 1, 10)
    return _tallies(watched, {f"{start}s": _rows(starts == start) for start in span})


def ratings(watched: WatchedFilms) -> list[Tally]:
    groups = {f"{stars:g}": _rows(watched.stars == stars) for stars in HALF_STARS}
    return _tallies(watched, groups) if any(groups.values()) else []


def _rows(marked: Mask) -> list[int]:
    return np.flatnonzero(marked).tolist()


def _leaders(watched: WatchedFilms, groups: Groups) -> list[Tally]:
    """The most watched; of those that tie, the most liked."""
    liked = set(_rows(watched.liked))

    def standing(label: str) -> tuple[int, int]:
        return len(groups[label]), len(liked.intersection(groups[label]))

    leading = nlargest(MOST_BARS, sorted(groups), key=standing)
    return _tallies(watched, {label: groups[label] for label in leading})


def _tallies(watched: WatchedFilms, groups: Groups) -> list[Tally]:
    per_film = 100 / max(map(len, groups.values()), default=1)
    tallies = []
    for label, rows in groups.items():
        films, liked = len(rows), int(watched.liked[rows].sum())
        stars = mean_of_known(watched.stars[rows])
        tallies.append(Tally(label, films, liked, stars, films * per_film, liked * per_film))
    return tallies
