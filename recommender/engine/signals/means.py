from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Arrays, Floats, Ints
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.baseline import fit_baseline, read_history
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side


@dataclass(frozen=True, kw_only=True)
class Means(Signal):
    """The overall, film and viewer means, and how much stands behind each."""

    label = "Average stars"
    columns = {
        "stars": RISING,
        "acclaim": RISING,
        "leniency": FREE,
        "fame": FREE,
        "length": FREE,
        "spread": FREE,
    }
    predicts_stars = True

    def learn(self, data: Dataset) -> Arrays:
        return {
            "mean": np.array([data.mean], np.float32),
            "film_means": fit_baseline(data)[0],
            # A share, so that it means the same in a model fitted on more of the ratings.
            "fame": np.log1p(data.counts / max(len(data), 1) * 1e5),
        }

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        leniency, surprises = read_history(history, self.arrays["film_means"])
        usual = self.arrays["film_means"][films]
        length = history.verdicts.sum(axis=1, keepdims=True)
        spread = np.sqrt(((surprises**2).sum(axis=1, keepdims=True) + 3) / (length + 3))
        of_film = usual - self.arrays["mean"]
        fame = self.arrays["fame"][films]
        return side_by_side(
            history, films, usual + leniency, of_film, leniency, fame, np.log1p(length), spread
        )
