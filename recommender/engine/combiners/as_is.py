from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Arrays
from recommender.engine.combiners.base import Examples
from recommender.engine.combiners.weighted_sum import WeightedSum
from recommender.engine.data.scale import NO_VERDICT


@dataclass(frozen=True, kw_only=True)
class AsIs(WeightedSum):
    """Passes on the first column, which is in stars. It learns nothing from ratings."""

    def learn(self, examples: Examples, directions: Sequence[int]) -> Arrays:
        first = np.eye(len(directions), dtype=np.float32)[0]
        base = np.array([NO_VERDICT], np.float32)
        return {"weights": first, "centre": first * base, "base": base}
