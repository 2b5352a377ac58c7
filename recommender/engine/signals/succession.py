from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, pack, strongest, unpack
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.signals.base import RISING, Signal, side_by_side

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
    def _next(self) -> sparse.csr_array:
        return unpack("next", self.arrays)

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        between = self._next[history.films][:, films].toarray()
        totals = (_view(history, half_life) @ between for half_life in HALF_LIVES.values())
        return side_by_side(history, films, *map(np.sqrt, totals))

    def sweep(self, history: History, column: str, catalogue_size: int) -> Floats:
        return np.sqrt(_view(history, HALF_LIVES[column]) @ self._next[history.films])

    def evidence(self, history: History, films: Ints) -> Floats:
        return self._next[history.films][:, films].toarray() * history.recency(6)[0, :, None]


def _view(history: History, half_life: float) -> Floats:
    weights = history.recency(half_life) * history.interest
    return weights / (0.5 + weights.sum(axis=1, keepdims=True))
