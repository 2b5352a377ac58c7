"""Where a member's stars part from the community's average for the same films."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from recommender.taste.diary import Entry
from recommender.taste.tallies import grouped

FEWEST_FILMS = 5
GENRES_SHOWN = 8
FILMS_SHOWN = 4
QUARREL = 1.0  # stars
ALIKE = 0.1


@dataclass(frozen=True)
class Lean:
    genre: str
    gap: float
    length: float  # percent of the chart's width, from its middle

    @property
    def start(self) -> float:
        return 50 if self.gap > 0 else 50 - self.length


@dataclass(frozen=True)
class Differences:
    gap: float
    leans: list[Lean]
    loved: list[Entry]  # far more than the crowd did
    unmoved: list[Entry]

    @property
    def summary(self) -> str:
        if abs(self.gap) < ALIKE:
            return "On the whole you rate just as the crowd does."
        side = "kinder" if self.gap > 0 else "harsher"
        return f"You are {abs(self.gap):.1f} stars {side} than the crowd on the same films."


def differences(diary: Sequence[Entry]) -> Differences | None:
    gaps = {entry.film_id: entry.gap for entry in diary if entry.gap is not None}
    if len(gaps) < FEWEST_FILMS:
        return None
    compared = [entry for entry in diary if entry.film_id in gaps]
    compared.sort(key=lambda entry: gaps[entry.film_id])
    by_genre = {
        genre: fmean(gaps[entry.film_id] for entry in own)
        for genre, own in grouped(compared, lambda entry: entry.genres).items()
        if len(own) >= FEWEST_FILMS
    }
    widest = sorted(by_genre.items(), key=lambda pair: -abs(pair[1]))[:GENRES_SHOWN]
    # Small gaps must look small, so the chart never zooms in past half a star.
    scale = 50 / max([0.5, *(abs(gap) for _, gap in widest)])
    leans = [Lean(genre, gap, abs(gap) * scale) for genre, gap in widest]
    return Differences(
        gap=fmean(gaps.values()),
        leans=sorted(leans, key=lambda lean: -lean.gap),
        loved=[each for each in compared[::-1] if gaps[each.film_id] >= QUARREL][:FILMS_SHOWN],
        unmoved=[each for each in compared if gaps[each.film_id] <= -QUARREL][:FILMS_SHOWN],
    )
