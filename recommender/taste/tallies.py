"""How many films a member has watched of each genre, decade, director and rating."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from statistics import fmean

from accounts.stance import HALF_STARS
from recommender.taste.diary import Entry

MOST_BARS = 10
FEWEST_BY_DIRECTOR = 2


@dataclass(frozen=True)
class Tally:
    label: str
    films: int
    liked: int
    stars: float | None  # the mean, where any were given
    length: float  # percent of the chart's longest bar
    liked_length: float


def genres(diary: Sequence[Entry]) -> list[Tally]:
    return _leaders(grouped(diary, lambda entry: entry.genres))


def directors(diary: Sequence[Entry]) -> list[Tally]:
    groups = grouped(diary, lambda entry: entry.directors)
    return _leaders({name: own for name, own in groups.items() if len(own) >= FEWEST_BY_DIRECTOR})


def decades(diary: Sequence[Entry]) -> list[Tally]:
    """From the first to the last, empty ones included."""
    starts = [entry.year // 10 * 10 for entry in diary if entry.year]
    if not starts:
        return []
    groups = grouped(diary, lambda entry: [f"{entry.year // 10}0s"] if entry.year else [])
    labels = [f"{start}s" for start in range(min(starts), max(starts) + 1, 10)]
    return _tallies({label: groups[label] for label in labels})


def ratings(diary: Sequence[Entry]) -> list[Tally]:
    groups = {f"{stars:g}": [each for each in diary if each.stars == stars] for stars in HALF_STARS}
    return _tallies(groups) if any(groups.values()) else []


def grouped(
    diary: Sequence[Entry], labels: Callable[[Entry], Iterable[str]]
) -> dict[str, list[Entry]]:
    groups = defaultdict(list)
    for entry in diary:
        for label in labels(entry):
            groups[label].append(entry)
    return groups


def mean_stars(entries: Sequence[Entry]) -> float | None:
    given = [entry.stars for entry in entries if entry.stars]
    return fmean(given) if given else None


def _leaders(groups: Mapping[str, Sequence[Entry]]) -> list[Tally]:
    def standing(label: str) -> tuple[int, int]:
        return len(groups[label]), sum(entry.liked for entry in groups[label])

    return _tallies({label: groups[label] for label in nlargest(MOST_BARS, groups, standing)})


def _tallies(groups: Mapping[str, Sequence[Entry]]) -> list[Tally]:
    per_film = 100 / max(map(len, groups.values()), default=1)
    tallies = []
    for label, own in groups.items():
        films, liked = len(own), sum(entry.liked for entry in own)
        tallies.append(
            Tally(label, films, liked, mean_stars(own), films * per_film, liked * per_film)
        )
    return tallies
