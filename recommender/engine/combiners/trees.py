import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from recommender.engine.arrays import Arrays, Floats, nest, unnest, unpacked
from recommender.engine.combiners.base import Examples
from recommender.engine.combiners.weighted_sum import WeightedSum

COLUMN_SHARE = 0.4  # tried at each split, since many columns say nearly the same
BINS = 64  # for each column; coarser than XGBoost's 256, and quicker


@dataclass(frozen=True, kw_only=True)
class Trees(WeightedSum):
    """Gradient-boosted trees that start from the weighted sum and learn what it misses.

    Trees alone move in steps, so one more like would often change nothing; the sum underneath
    keeps every score responsive.
    """

    rounds: PositiveInt = 120
    depth: NonNegativeInt = 5  # 0: any
    rate: PositiveFloat = 0.06  # learning rate
    least_leaf_weight: NonNegativeFloat = 20.0

    _forest = unpacked("forest", unnest)

    def learn(self, examples: Examples, directions: Sequence[int]) -> Arrays:
        import xgboost

        linear = super().learn(examples, directions)
        start = WeightedSum(arrays=linear).predict(examples.features)
        booster = xgboost.train(
            {
                "max_depth": self.depth,
                "learning_rate": self.rate,
                "min_child_weight": self.least_leaf_weight,
                "colsample_bynode": COLUMN_SHARE,
                "max_bin": BINS,
                "base_score": 0.0,
                "monotone_constraints": tuple(directions),
            },
            xgboost.QuantileDMatrix(examples.features, max_bin=BINS),
            self.rounds,
            obj=lambda scores, _: examples.derivatives(scores + start),
        )
        return {**linear, **nest("forest", flattened(booster))}

    def predict(self, features: Floats) -> Floats:
        start = float(self._forest["values"][self._forest["roots"]].sum())
        learned = start + shares(self._forest, features).sum(axis=1)
        return super().predict(features) + learned

    def contributions(self, features: Floats) -> Floats:
        return super().contributions(features) + shares(self._forest, features)


def flattened(booster: Any) -> Arrays:
    """All the nodes end to end, so that serving needs no XGBoost. A leaf's children are node 0."""
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]

    def joined(field: str, kind: type) -> Any:
        return np.array([value for tree in trees for value in tree[field]], kind)

    sizes = [len(tree["left_children"]) for tree in trees]
    roots = np.cumsum([0, *sizes])[:-1]
    children = np.column_stack([joined(f"{side}_children", int) for side in ("left", "right")])
    children = np.where(children < 0, 0, children + roots.repeat(sizes)[:, None])
    limits, weights = joined("split_conditions", np.float32), joined("sum_hessian", float)
    # A leaf keeps its value in place of a limit. A split's is the mean of those below it.
    values = limits.copy()
    for node in np.flatnonzero(children[:, 0])[::-1]:
        below = children[node]
        values[node] = values[below] @ weights[below] / weights[below].sum()
    return {
        "roots": roots.astype(np.uint32),
        "children": children.astype(np.uint32),
        "columns": joined("split_indices", np.uint32),
        "limits": limits,
        "values": values,
    }


def shares(forest: Arrays, features: Floats) -> Floats:
    """How far each column's splits move each row's prediction from the roots' (Saabas's method)."""
    from recommender.engine.numerics import kernels

    nodes = (forest[name] for name in ("roots", "children", "columns", "limits", "values"))
    return kernels.walk_trees(*nodes, np.ascontiguousarray(features, np.float32))
