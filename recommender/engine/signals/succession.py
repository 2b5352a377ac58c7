from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, pack, strongest
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.sparse_rows import SparseRows
from recommender.engine.signals.base import RISING, Signal

HALF_LIVES = {"lately": 10, "just_now": 2}


@dataclass(frozen=True, kw_only=True)
class Succession(Signal):
    """Counts which films are rated soon after which, discounting those that follow anything."""

    label = "What people watch next"
    columns = dict.fromkeys(HALF_LIVES, RISING)
    most_ratings = 2_000_000  # Every rating makes `window` pairs.

    window: int = 20
    backward_weight: float = 0.5
    half_life: float = 0.4  # as a share of all ratings
    discount: float = 0.4
    neighbours: int = 300

    def learn(self, data: Dataset) -> Arrays:
        size = (data.shape[1], data.shape[1])
        interest = np.where(data.liked, 1.0, 0.4)
        freshness = np.exp2(-data.age / self.half_life)
        counts = sparse.csr_array(size, dtype=np.float32)
        for gap in range(1, self.window + 1):
            first = np.flatnonzero(data.viewers[gap:] == data.viewers[:-gap])
            weights = interest[first] * interest[first + gap] * freshness[first] * 0.9**gap
            pairs = (data.films[first], data.films[first + gap])
            counts += sparse.csr_array((weights.astype(np.float32), pairs), size)
        counts = counts + self.backward_weight * counts.T
        totals = data.per_film(interest * freshness) + 3
        scaled = counts.multiply(totals[:, None] ** (self.discount - 1))
        scaled = sparse.csr_array(scaled.multiply(totals[None, :] ** -self.discount))
        return pack("next", strongest(scaled, self.neighbours))

    @cached_property
    def _next(self) -> SparseRows:
        return SparseRows.unpack("next", self.arrays)

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        counted, views = history.remembered(self, _views)
        return np.sqrt(views @ self._next.block(counted, films)).transpose(1, 2, 0)

    def sweep(self, history: History, column: str, catalogue_size: int) -> Floats:
        counted, views = history.remembered(self, _views)
        return np.sqrt(self._next.sums(counted, views[[*self.columns].index(column)].T)).T

    def evidence(self, history: History, films: Ints) -> Floats:
        return self._next.block(history.films, films) * history.recency(6)[0, :, None]


def _views(history: History) -> tuple[Ints, Floats]:
    """The viewer's films that count at all, and by how much: columns × versions × those."""
    weights = np.array([history.recency(life) for life in HALF_LIVES.values()]) * history.interest
    counted = np.flatnonzero(weights.any(axis=(0, 1)))
    return history.films[counted], weights[..., counted] / (0.5 + weights.sum(2, keepdims=True))
