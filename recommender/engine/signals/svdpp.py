from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, ratio
from recommender.engine.history import History
from recommender.engine.signals.svd import Svd


@dataclass(frozen=True, kw_only=True)
class Svdpp(Svd):
    """SVD++ (Koren, 2008): stars = mean + biases + (p + Σ y / √n) · q, over the n films watched."""

    label = "Predicted stars (SVD++)"
    implicit = True

    def expected_viewer(self, history: History) -> Floats:
        lengths = history.weights.sum(axis=1, keepdims=True)
        implied = ratio(history.weights @ self.arrays["implied"][history.films], np.sqrt(lengths))
        return np.hstack([implied, np.zeros_like(lengths)])
