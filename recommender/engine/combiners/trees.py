from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from recommender.engine.arrays import Arrays, Floats, nest, unnest
from recommender.engine.combiners import forest
from recommender.engine.combiners.base import Examples
from recommender.engine.combiners.weighted_sum import WeightedSum


@dataclass(frozen=True, kw_only=True)
class Trees(WeightedSum):
    """Boosted trees that start from the weighted sum and learn what it misses.

    Trees alone move in steps, so one more like would often change nothing; the sum underneath
    keeps every score responsive.
    """

    rounds: int = 120
    depth: int = 5
    rate: float = 0.06
    least_leaf_weight: float = 20.0

    def learn(self, examples: Examples, directions: Sequence[int]) -> Arrays:
        import xgboost

        linear = super().learn(examples, directions)
        start = WeightedSum(arrays=linear).predict(examples.features)
        booster = xgboost.train(
            {
                "max_depth": self.depth,
                "learning_rate": self.rate,
                "min_child_weight": self.least_leaf_weight,
                "colsample_bynode": 0.4,
                "max_bin": 64,
                "base_score": 0.0,
                "monotone_constraints": tuple(directions),
            },
            xgboost.QuantileDMatrix(examples.features, max_bin=64),
            self.rounds,
            obj=lambda scores, _: examples.slopes(scores + start),
        )
        return {**linear, **nest("forest", forest.flattened(booster))}

    @cached_property
    def _forest(self) -> Arrays:
        return unnest("forest", self.arrays)

    def predict(self, features: Floats) -> Floats:
        learned = forest.start(self._forest) + forest.shares(self._forest, features).sum(axis=1)
        return super().predict(features) + learned

    def contributions(self, features: Floats) -> Floats:
        return super().contributions(features) + forest.shares(self._forest, features)
