from dataclasses import dataclass

import numpy as np
from pydantic import PositiveFloat, PositiveInt
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, best, pack, ratio, unit_rows, unpacked
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.sparse_rows import SparseRows
from recommender.engine.signals.base import RISING, Signal, side_by_side

FAINTEST_VOTE = 1e-20
LEAST_SHARE = 0.003  # added before a logarithm, so that rare likes do not swing it
MOST_ACTIVITY = 100  # ratings, past which a neighbour is preferred only for being recent
OTHER_WEIGHT = 0.4  # of a film watched but not liked
IDF_COUNT, IDF_POWER = 5, -0.25  # Sharing a rare film says more: (ratings + count) ^ power.


@dataclass(frozen=True, kw_only=True)
class Kindred(Signal):
    """User kNN on likes: liked = log(Σ vote × like / Σ vote), where vote = cosine ^ sharpness.

    Each stretch of a rater's history stands as a neighbour of its own, since tastes drift.
    Members are never neighbours, so that a bundle holds no member's ratings.
    """

    label = "Viewers with your taste"
    columns = {"liked": RISING, "lift": RISING}

    most_raters: PositiveInt = 8000
    stretch: PositiveInt = 50  # ratings
    memory: PositiveFloat = 8  # the half-life of the viewer's own history, in films
    sharpness: PositiveFloat = 1.5  # case amplification; below 1 it acts as 1
    half_life: PositiveFloat = 0.3  # as a share of all ratings

    _tastes = unpacked("tastes", SparseRows)
    _likes = unpacked("likes", SparseRows)

    def learn(self, data: Dataset) -> Arrays:
        data = data.where(data.public[data.viewers]).in_stretches(self.stretch)
        recency = data.recency(self.half_life)
        lengths = data.per_viewer()
        activity = np.minimum(lengths, MOST_ACTIVITY) * ratio(data.per_viewer(recency), lengths)
        raters = best(activity, min(self.most_raters, int(np.count_nonzero(activity))))
        idf = (data.counts + IDF_COUNT) ** IDF_POWER
        interest = np.where(data.liked, 1, OTHER_WEIGHT)
        tastes = unit_rows(data.matrix(interest * idf[data.films])[raters])
        likes = data.matrix(data.liked * recency)[raters]
        likes.eliminate_zeros()
        return {
            **pack("tastes", sparse.csr_array(tastes.T)),
            **pack("likes", sparse.csr_array(likes.T)),
            "base_rate": likes.sum(axis=0) / max(len(raters), 1),
            "idf": idf,
        }

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        votes, totals = history.remembered(self, self._votes)
        base_rate = self.arrays["base_rate"][films]
        # With nothing to go on, only the faintest vote is left, which is everyone's.
        liked = self._likes.times(films, votes).T + FAINTEST_VOTE * base_rate
        liked = np.log(liked / (totals + FAINTEST_VOTE) + LEAST_SHARE)
        return side_by_side(history, films, liked, liked - np.log(base_rate + LEAST_SHARE))

    def _votes(self, history: History) -> tuple[Floats, Floats]:
        """Neighbours × versions, and each version's total."""
        counted = history.interest * self.arrays["idf"][history.films]
        votes = self._tastes.sums(history.films, (history.recency(self.memory) * counted).T)
        votes *= votes ** max(self.sharpness - 1, 0)  # NumPy has a fast path for a square root.
        return votes, (np.ones(len(votes), np.float32) @ votes)[:, None]
