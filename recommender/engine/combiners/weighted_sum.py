from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Arrays, Floats
from recommender.engine.combiners.base import Combiner, Examples

MOST_NEWTON_STEPS = 12


@dataclass(frozen=True, kw_only=True)
class WeightedSum(Combiner):
    """One weight for each column, by bounded Newton steps on the held-out loss."""

    ridge: float = 10.0

    def learn(self, examples: Examples, directions: Sequence[int]) -> Arrays:
        from scipy import linalg, optimize

        centre, spread = examples.features.mean(axis=0), examples.features.std(axis=0) + 1e-6
        standard = (examples.features - centre) / spread
        base = examples.targets.mean() if examples.lists is None else np.float32(0)
        lowest = np.where(np.array(directions) > 0, 0, -np.inf)
        weights = np.zeros(len(centre), np.float32)
        for _ in range(MOST_NEWTON_STEPS):
            gradient, curvature = examples.slopes(standard @ weights + base)
            hessian = (standard.T * curvature @ standard).astype(np.float64)
            root = linalg.cholesky(hessian + self.ridge * np.eye(len(weights)))
            goal = linalg.solve_triangular(root, hessian @ weights - standard.T @ gradient, "T")
            step = optimize.lsq_linear(root, goal, (lowest, np.inf), "bvls").x - weights
            weights += step * min(1.0, 0.5 / max(np.abs(step).max(), 1e-9))
            if np.abs(step).max() < 1e-3:
                break
        return {"weights": weights / spread, "centre": centre, "base": np.array([base])}

    def predict(self, features: Floats) -> Floats:
        return (features - self.arrays["centre"]) @ self.arrays["weights"] + self.arrays["base"]

    def contributions(self, features: Floats) -> Floats:
        return (features - self.arrays["centre"]) * self.arrays["weights"]
