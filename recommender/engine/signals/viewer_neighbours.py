from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, best, pack, unpack
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.baseline import fit_baseline, read_history
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side


@dataclass(frozen=True, kw_only=True)
class ViewerNeighbours(Signal):
    """User-based CF: stars = baseline + Σ vote × surprise / (Σ vote + doubt), over a film's raters.

    A rater's vote is the cosine of their surprises and the viewer's, where positive, raised to
    `sharpness`. Members are never neighbours, so that a bundle holds no member's ratings.
    """

    label = "Viewers who rate as you do"
    columns = {"stars": RISING, "support": FREE}
    predicts_stars = True

    sharpness: float = 1.25
    shrinkage: float = 20.0  # added to each squared length, so that short histories count for less
    doubt: float = 0.12
    most_raters: int = 6000

    def learn(self, data: Dataset) -> Arrays:
        usual, surprises = fit_baseline(data)
        activity = data.per_viewer() * data.public
        raters = best(activity, min(self.most_raters, int(np.count_nonzero(activity))))
        matrix = data.matrix(surprises)[raters]
        return {
            **pack("surprises", sparse.csr_array(matrix.T)),
            "lengths": np.sqrt(matrix.power(2).sum(axis=1) + self.shrinkage),
            "film_means": usual,
        }

    @cached_property
    def _surprises(self) -> sparse.csr_array:
        return unpack("surprises", self.arrays)

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        usual = self.arrays["film_means"]
        leniency, surprises = read_history(history, usual)
        lengths = np.sqrt((surprises**2).sum(axis=1, keepdims=True) + self.shrinkage)
        cosines = surprises @ self._surprises[history.films] / lengths / self.arrays["lengths"]
        votes = cosines.clip(min=0).T ** self.sharpness
        asked = self._surprises[films]
        total = (asked @ votes).T
        asked.data = np.ones_like(asked.data)
        support = (asked @ votes).T
        stars = usual[films] + leniency + total / (support + self.doubt)
        return side_by_side(history, films, stars, support / (support + self.doubt))
