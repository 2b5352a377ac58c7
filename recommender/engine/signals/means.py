from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Arrays, Floats, Ints
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.baseline import fit_baseline, history_baseline
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side

SPREAD_SHRINKAGE = 3  # pseudo-residuals of one star each


@dataclass(frozen=True, kw_only=True)
class Means(Signal):
    """Baseline estimates: stars = film's mean + user bias, with the ratings behind each."""

    label = "Average stars"
    columns = {
        "stars": RISING,
        "acclaim": RISING,
        "user_bias": FREE,
        "fame": FREE,
        "length": FREE,
        "spread": FREE,
    }
    predicts_stars = True

    def learn(self, data: Dataset) -> Arrays:
        mean = np.array([data.mean], np.float32)
        return {"mean": mean, "film_means": fit_baseline(data)[0], "popularity": data.popularity}

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        user_bias, residuals = history_baseline(history, self.arrays["film_means"])
        film_means = self.arrays["film_means"][films]
        length = history.rated_weights.sum(axis=1, keepdims=True)
        squares = (residuals**2).sum(axis=1, keepdims=True)
        spread = np.sqrt((squares + SPREAD_SHRINKAGE) / (length + SPREAD_SHRINKAGE))
        film_bias, popularity = film_means - self.arrays["mean"], self.arrays["popularity"][films]
        columns = film_means + user_bias, film_bias, user_bias, popularity, np.log1p(length), spread
        return side_by_side(history, films, *columns)
