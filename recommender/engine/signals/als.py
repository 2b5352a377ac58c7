from dataclasses import dataclass

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from scipy import sparse

from recommender.engine.arrays import Arrays
from recommender.engine.dataset import Dataset
from recommender.engine.signals.families.factorisation import FIRST_SPREAD, Factorisation

GRADIENT_STEPS = 3  # Each sweep starts from the last one's answer, so a few are enough.


@dataclass(frozen=True, kw_only=True)
class Als(Factorisation):
    """ALS with weighted-λ regularisation (Zhou et al., 2008): stars = mean + biases + p · q.

    Minimises Σ error² + Σ (decay × ratings + ridge) × |vector|² over viewers and films.
    """

    label = "Predicted stars (ALS)"

    rank: PositiveInt = 50
    decay: NonNegativeFloat = 0.05
    ridge: PositiveFloat = 5.0
    sweeps: PositiveInt = 8  # iterations

    def learn(self, data: Dataset) -> Arrays:
        from recommender.engine.numerics.als import refine

        by_viewer = data.matrix(data.stars - data.mean)
        by_film = sparse.csr_array(by_viewer.T)
        viewers = np.zeros((data.shape[0], self.rank + 1), np.float32)
        random = np.random.default_rng(self.seed)
        films = random.normal(0, FIRST_SPREAD, (data.shape[1], self.rank + 1)).astype(np.float32)
        for _ in range(self.sweeps):
            for rows, own, other in ((by_viewer, viewers, films), (by_film, films, viewers)):
                targets = rows.indptr, rows.indices, rows.data
                refine(*targets, own, other, self.decay, self.ridge, GRADIENT_STEPS)
        return {"mean": np.array([data.mean], np.float32), "films": films}
