from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from recommender.engine.arrays import Arrays
from recommender.engine.dataset import Dataset
from recommender.engine.signals.families.factorisation import Factorisation


@dataclass(frozen=True, kw_only=True)
class Svd(Factorisation):
    """Biased matrix factorisation by stochastic gradient descent (Koren et al., 2009)."""

    label = "Predicted stars (SVD)"
    implicit: ClassVar[bool] = False

    rank: int = 32
    decay: float = 0.05
    ridge: float = 3.0
    epochs: int = 25
    rate: float = 0.02

    def learn(self, data: Dataset) -> Arrays:
        from recommender.engine.numerics.sgd import descend

        learned = descend(
            data,
            rank=self.rank,
            epochs=self.epochs,
            rate=self.rate,
            decay=self.decay,
            implicit=self.implicit,
            seed=self.seed,
        )
        arrays = {"mean": np.array([data.mean], np.float32), "films": learned.films}
        return arrays | {"implied": learned.implied} if self.implicit else arrays
