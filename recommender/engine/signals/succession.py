from dataclasses import dataclass

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, pack, strongest, unpacked
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.sparse_rows import SparseRows
from recommender.engine.parts import Share
from recommender.engine.signals.base import RISING, Signal

HALF_LIVES = {"lately": 10, "just_now": 2}  # in films of the history
OTHER_WEIGHT = 0.4  # of a film watched but not liked
GAP_DISCOUNT = 0.9  # of a pair, for each step between its films
FILM_SHRINKAGE, HISTORY_SHRINKAGE = 3, 0.5  # added to a film's total, and to a history's


@dataclass(frozen=True, kw_only=True)
class Succession(Signal):
    """Sequential rules: weight(i → j) = how often j soon follows i / (nᵢ^(1 − d) × nⱼ^d)."""

    label = "What people watch next"
    columns = dict.fromkeys([*HALF_LIVES, "taste"], RISING)
    most_ratings = 2_000_000  # Every rating makes `window` pairs.

    window: PositiveInt = 20
    backward_weight: NonNegativeFloat = 0.5
    half_life: PositiveFloat = 0.4  # as a share of all ratings
    discount: Share = 0.4  # d, against films that follow anything
    neighbours: PositiveInt = 300

    _next = unpacked("next", SparseRows)

    def learn(self, data: Dataset) -> Arrays:
        size = (data.shape[1], data.shape[1])
        interest = np.where(data.liked, 1.0, OTHER_WEIGHT)
        recency = data.recency(self.half_life)
        counts = sparse.csr_array(size, dtype=np.float32)
        for gap in range(1, self.window + 1):
            first = np.flatnonzero(data.viewers[gap:] == data.viewers[:-gap])
            weights = interest[first] * interest[first + gap] * recency[first] * GAP_DISCOUNT**gap
            pairs = (data.films[first], data.films[first + gap])
            counts += sparse.csr_array((weights.astype(np.float32), pairs), size)
        counts = counts + self.backward_weight * counts.T
        totals = data.per_film(interest * recency) + FILM_SHRINKAGE
        scaled = counts.multiply(totals[:, None] ** (self.discount - 1))
        scaled = sparse.csr_array(scaled.multiply(totals[None, :] ** -self.discount))
        return pack("next", strongest(scaled, self.neighbours))

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        counted, views = history.remembered(self, _views)
        return np.sqrt(views @ self._next.block(counted, films)).transpose(1, 2, 0)

    def score_all(self, history: History, column: str, catalogue_size: int) -> Floats:
        counted, views = history.remembered(self, _views)
        return np.sqrt(self._next.sums(counted, views[[*self.columns].index(column)].T)).T

    def evidence(self, history: History, films: Ints) -> Floats:
        return self._next.block(history.films, films) * history.recency(half_life=6)[0, :, None]


def _views(history: History) -> tuple[Ints, Floats]:
    """The viewer's films that count at all, and by how much: columns × versions × those."""
    latest = (history.recency(life) * history.interest for life in HALF_LIVES.values())
    weights = np.array([*latest, history.taste])
    counted = np.flatnonzero(weights.any(axis=(0, 1)))
    totals = HISTORY_SHRINKAGE + weights.sum(2, keepdims=True)
    return history.films[counted], weights[..., counted] / totals
