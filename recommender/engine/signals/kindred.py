from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, best, pack, ratio, unit_rows
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.sparse_rows import SparseRows
from recommender.engine.signals.base import RISING, Signal, side_by_side

FAINTEST_VOTE = 1e-20


@dataclass(frozen=True, kw_only=True)
class Kindred(Signal):
    """Viewer neighbours: what the community raters with the most similar histories liked.

    Each stretch of a rater's history stands as a neighbour of its own, since tastes drift.
    Members are never neighbours, so that a bundle holds no member's ratings.
    """

    label = "Viewers with your taste"
    columns = {"liked": RISING, "lift": RISING}

    most_raters: int = 8000
    stretch: int = 50
    memory: float = 8  # the half-life of the viewer's own history, in films
    sharpness: float = 1.5  # the power, at least 1, of a neighbour's closeness that is their vote
    half_life: float = 0.3  # as a share of all ratings

    def learn(self, data: Dataset) -> Arrays:
        data = data.where(data.public[data.viewers]).in_stretches(self.stretch)
        freshness = np.exp2(-data.age / self.half_life)
        activity = np.minimum(data.per_viewer(), 100) * ratio(
            data.per_viewer(freshness), data.per_viewer()
        )
        raters = best(activity, min(self.most_raters, int(np.count_nonzero(activity))))
        rarity = (data.counts + 5) ** -0.25
        tastes = unit_rows(data.matrix(np.where(data.liked, 1, 0.4) * rarity[data.films])[raters])
        likes = data.matrix(data.liked * freshness)[raters]
        likes.eliminate_zeros()
        return {
            **pack("tastes", sparse.csr_array(tastes.T)),
            **pack("likes", sparse.csr_array(likes.T)),
            "film_means": likes.sum(axis=0) / max(len(raters), 1),
            "rarity": rarity,
        }

    @cached_property
    def _tastes(self) -> SparseRows:
        return SparseRows.unpack("tastes", self.arrays)

    @cached_property
    def _likes(self) -> SparseRows:
        return SparseRows.unpack("likes", self.arrays)

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        votes, totals = history.remembered(self, self._votes)
        usual = self.arrays["film_means"][films]
        # With nothing to go on, only the faintest vote is left, which is everyone's.
        liked = self._likes.times(films, votes).T + FAINTEST_VOTE * usual
        liked = np.log(liked / (totals + FAINTEST_VOTE) + 0.003)
        return side_by_side(history, films, liked, liked - np.log(usual + 0.003))

    def _votes(self, history: History) -> tuple[Floats, Floats]:
        """Neighbours × versions, and each version's total."""
        counted = history.interest * self.arrays["rarity"][history.films]
        votes = self._tastes.sums(history.films, (history.recency(self.memory) * counted).T)
        votes *= votes ** max(self.sharpness - 1, 0)  # NumPy has a fast path for a square root.
        return votes, (np.ones(len(votes), np.float32) @ votes)[:, None]
