from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from recommender.engine.arrays import Arrays, Floats
from recommender.engine.dataset import Dataset
from recommender.engine.signals.families.factorisation import FIRST_SPREAD, Factorisation


@dataclass(frozen=True, kw_only=True)
class Svd(Factorisation):
    """Biased matrix factorisation by SGD (Koren et al., 2009): stars = mean + biases + p · q."""

    label = "Predicted stars (SVD)"
    implicit: ClassVar[bool] = False

    rank: PositiveInt = 32
    decay: NonNegativeFloat = 0.05
    ridge: PositiveFloat = 3.0
    epochs: PositiveInt = 25
    rate: PositiveFloat = 0.02  # learning rate, at first; it falls towards zero

    def learn(self, data: Dataset) -> Arrays:
        from recommender.engine.numerics.sgd import epoch

        random = np.random.default_rng(self.seed)

        def start(counts: Floats) -> Floats:
            vectors = random.normal(0, FIRST_SPREAD, (len(counts), self.rank + 1))
            vectors[:, -1] = vectors[counts == 0] = 0
            return vectors.astype(np.float32)

        viewers, films = start(data.per_viewer()), start(data.counts)
        implied = np.zeros((data.shape[1], self.rank), np.float32)  # the y of SVD++
        # In order of time, every viewer's vector would lean to their latest films.
        mixed = np.argsort(data.viewers + random.random(len(data)))
        ratings = data.starts, data.films[mixed], data.stars[mixed] - np.float32(data.mean)
        for done in range(self.epochs):
            turns, rate = random.permutation(data.shape[0]), self.rate * (1 - done / self.epochs)
            epoch(turns, *ratings, viewers, films, implied, rate, self.decay, self.implicit)
        arrays = {"mean": np.array([data.mean], np.float32), "films": films}
        return arrays | {"implied": implied} if self.implicit else arrays
