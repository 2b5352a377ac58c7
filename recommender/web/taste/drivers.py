"""Which of story, action, direction and visuals a member's overall stars follow."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats

FEWEST_FILMS = 8
# Fisher's z that chance passes about once in 200 for one criterion, so once in 50 for any of four.
BEYOND_CHANCE = 2.58
TIE = 0.05


@dataclass(frozen=True)
class Correlation:
    criterion: str
    films: int
    coefficient: float  # Pearson's

    @property
    def length(self) -> float:
        return 100 * max(self.coefficient, 0)

    @property
    def is_real(self) -> bool:
        return self.coefficient > math.tanh(BEYOND_CHANCE / math.sqrt(self.films - 3))


@dataclass(frozen=True)
class Drivers:
    correlations: list[Correlation]  # the strongest first; only criteria with enough films
    films: int  # with stars and the most used score
    needed: int = FEWEST_FILMS

    @property
    def leaders(self) -> list[str]:
        real = [each for each in self.correlations if each.is_real]
        return [each.criterion for each in real if real[0].coefficient - each.coefficient < TIE]


def drivers(stars: Floats, scores: Mapping[str, Floats]) -> Drivers:
    """`scores` has each criterion's for the same films as `stars`, with NaN for none."""
    correlations, most = [], 0
    for criterion, own in scores.items():
        both = np.isfinite(own) & np.isfinite(stars)
        films = int(both.sum())
        most = max(most, films)
        if films >= FEWEST_FILMS:
            correlations.append(Correlation(criterion, films, _correlation(own[both], stars[both])))
    return Drivers(sorted(correlations, key=lambda each: -each.coefficient), most)


def _correlation(scores: Floats, stars: Floats) -> float:
    both_vary = np.ptp(scores) and np.ptp(stars)
    return float(np.corrcoef(scores, stars)[0, 1]) if both_vary else 0.0
