"""How many films a member has watched of each genre, decade, director and rating."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from accounts.feedback import HALF_STARS
from recommender.engine.arrays import Mask
from recommender.web.taste.diary import Diary, mean_of_known

MOST_BARS = 10
FEWEST_BY_DIRECTOR = 2

Groups = Mapping[str, list[int]]  # each label's rows in the diary


@dataclass(frozen=True)
class Tally:
    label: str
    films: int
    liked: int
    stars: float | None  # the mean, where any were given
    length: float  # percent of the chart's longest bar
    liked_length: float


def genres(diary: Diary) -> list[Tally]:
    return _leaders(diary, {name: _rows(has) for name, has in diary.genres.items() if has.any()})


def directors(diary: Diary) -> list[Tally]:
    groups = defaultdict(list)
    for row, names in enumerate(diary.directors):
        for name in names:
            groups[name].append(row)
    regulars = {name: rows for name, rows in groups.items() if len(rows) >= FEWEST_BY_DIRECTOR}
    return _leaders(diary, regulars)


def decades(diary: Diary) -> list[Tally]:
    """From the first to the last, empty ones included."""
    starts = diary.years // 10 * 10
    if np.isnan(starts).all():
        return []
    span = range(int(np.nanmin(starts)), int(np.nanmax(starts)) + 1, 10)
    return _tallies(diary, {f"{start}s": _rows(starts == start) for start in span})


def ratings(diary: Diary) -> list[Tally]:
    groups = {f"{stars:g}": _rows(diary.stars == stars) for stars in HALF_STARS}
    return _tallies(diary, groups) if any(groups.values()) else []


def _rows(marked: Mask) -> list[int]:
    return np.flatnonzero(marked).tolist()


def _leaders(diary: Diary, groups: Groups) -> list[Tally]:
    """The most watched; of those that tie, the most liked."""
    liked = set(_rows(diary.liked))

    def standing(label: str) -> tuple[int, int]:
        return len(groups[label]), len(liked.intersection(groups[label]))

    leading = nlargest(MOST_BARS, sorted(groups), key=standing)
    return _tallies(diary, {label: groups[label] for label in leading})


def _tallies(diary: Diary, groups: Groups) -> list[Tally]:
    per_film = 100 / max(map(len, groups.values()), default=1)
    tallies = []
    for label, rows in groups.items():
        films, liked = len(rows), int(diary.liked[rows].sum())
        stars = mean_of_known(diary.stars[rows])
        tallies.append(Tally(label, films, liked, stars, films * per_film, liked * per_film))
    return tallies
