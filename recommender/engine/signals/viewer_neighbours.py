from dataclasses import dataclass

import numpy as np
from pydantic import PositiveFloat, PositiveInt
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, best, pack, unpack, unpacked
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.baseline import fit_baseline, history_baseline
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side


@dataclass(frozen=True, kw_only=True)
class ViewerNeighbours(Signal):
    """User kNN: stars = baseline + Σ vote × residual / (Σ vote + doubt), over a film's raters.

    A rater's vote is the cosine of their residuals and the viewer's, where positive, raised to
    `sharpness`. Members are never neighbours, so that a bundle holds no member's ratings.
    """

    label = "Viewers who rate as you do"
    columns = {"stars": RISING, "support": FREE}
    predicts_stars = True

    sharpness: PositiveFloat = 1.25  # case amplification
    shrinkage: PositiveFloat = 20.0  # added to each squared length, against short histories
    doubt: PositiveFloat = 0.12  # shrinkage towards the baseline
    most_raters: PositiveInt = 6000

    _residuals = unpacked("residuals", unpack)

    def learn(self, data: Dataset) -> Arrays:
        film_means, residuals = fit_baseline(data)
        activity = data.per_viewer() * data.public
        raters = best(activity, min(self.most_raters, int(np.count_nonzero(activity))))
        matrix = data.matrix(residuals)[raters]
        return {
            **pack("residuals", sparse.csr_array(matrix.T)),
            "lengths": np.sqrt(matrix.power(2).sum(axis=1) + self.shrinkage),
            "film_means": film_means,
        }

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        film_means = self.arrays["film_means"]
        user_bias, residuals = history_baseline(history, film_means)
        lengths = np.sqrt((residuals**2).sum(axis=1, keepdims=True) + self.shrinkage)
        cosines = residuals @ self._residuals[history.films] / lengths / self.arrays["lengths"]
        votes = cosines.clip(min=0).T ** self.sharpness
        asked = self._residuals[films]
        total = (asked @ votes).T
        asked.data = np.ones_like(asked.data)
        support = (asked @ votes).T
        stars = film_means[films] + user_bias + total / (support + self.doubt)
        return side_by_side(history, films, stars, support / (support + self.doubt))
