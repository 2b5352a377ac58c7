from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Arrays
from recommender.engine.dataset import Dataset
from recommender.engine.signals.families.factorisation import Factorisation


@dataclass(frozen=True, kw_only=True)
class Als(Factorisation):
    """Alternating least squares with weighted-λ regularisation (Zhou et al., 2008), and biases.

    Minimises Σ error² + Σ (decay × ratings + ridge) × |vector|² over viewers and films.
    """

    label = "Predicted stars (ALS)"

    rank: int = 50
    decay: float = 0.05
    ridge: float = 5.0
    sweeps: int = 8

    def learn(self, data: Dataset) -> Arrays:
        from recommender.engine.numerics.als import alternate

        films = alternate(
            data.matrix(data.stars - data.mean),
            rank=self.rank,
            sweeps=self.sweeps,
            decay=self.decay,
            ridge=self.ridge,
            seed=self.seed,
        )
        return {"mean": np.array([data.mean], np.float32), "films": films}
