from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import NonNegativeFloat

from recommender.engine.arrays import TINY, Arrays, Floats
from recommender.engine.combiners.base import Combiner, Examples

MOST_NEWTON_STEPS = 12
LONGEST_STEP, SETTLED_STEP = 0.5, 1e-3  # in a standardised weight; a longer one may overshoot
LEAST_SPREAD = 1e-6  # so that a constant column stays finite


@dataclass(frozen=True, kw_only=True)
class WeightedSum(Combiner):
    """Linear stacking: one weight for each column, by bounded Newton steps on the held-out loss."""

    ridge: NonNegativeFloat = 10.0  # L2 regularisation

    def learn(self, examples: Examples, directions: Sequence[int]) -> Arrays:
        from scipy import linalg, optimize

        centre = examples.features.mean(axis=0)
        spread = examples.features.std(axis=0) + LEAST_SPREAD
        standard = (examples.features - centre) / spread
        base = examples.targets.mean() if examples.lists is None else np.float32(0)
        lowest = np.where(np.array(directions) > 0, 0, -np.inf)
        weights = np.zeros(len(centre), np.float32)
        for _ in range(MOST_NEWTON_STEPS):
            gradient, curvature = examples.derivatives(standard @ weights + base)
            hessian = (standard.T * curvature @ standard).astype(np.float64)
            root = linalg.cholesky(hessian + self.ridge * np.eye(len(weights)))
            goal = linalg.solve_triangular(root, hessian @ weights - standard.T @ gradient, "T")
            step = optimize.lsq_linear(root, goal, (lowest, np.inf), "bvls").x - weights
            weights += step * min(1.0, LONGEST_STEP / max(np.abs(step).max(), TINY))
            if np.abs(step).max() < SETTLED_STEP:
                break
        return {"weights": weights / spread, "centre": centre, "base": np.array([base])}

    def predict(self, features: Floats) -> Floats:
        return (features - self.arrays["centre"]) @ self.arrays["weights"] + self.arrays["base"]

    def contributions(self, features: Floats) -> Floats:
        return (features - self.arrays["centre"]) * self.arrays["weights"]
