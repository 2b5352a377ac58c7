from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, best, pack, ratio, unit_rows, unpack
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.signals.base import RISING, Signal, side_by_side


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
    sharpness: float = 1.5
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
            "usual": likes.sum(axis=0) / max(len(raters), 1),
            "rarity": rarity,
        }

    @cached_property
    def _tastes(self) -> sparse.csr_array:
        return unpack("tastes", self.arrays)

    @cached_property
    def _likes(self) -> sparse.csr_array:
        return unpack("likes", self.arrays)

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        liked = history.remembered(self, lambda: self._votes(history)) @ self._likes[films].T
        liked, usual = np.log(liked + 0.003), np.log(self.arrays["usual"][films] + 0.003)
        return side_by_side(history, films, liked, liked - usual)

    def _votes(self, history: History) -> Floats:
        """Versions × neighbours, summing to one."""
        taste = (
            history.recency(self.memory) * history.interest * self.arrays["rarity"][history.films]
        )
        closeness = taste @ self._tastes[history.films]
        closeness = ratio(closeness, closeness.max(axis=1, keepdims=True, initial=0))
        votes = closeness**self.sharpness + 1e-6  # With nothing to go on, everyone votes alike.
        return ratio(votes, votes.sum(axis=1, keepdims=True))
