"""XGBoost's trees as plain arrays, so that serving them needs neither it nor what it imports."""

import json
from typing import Any

import numpy as np
from numba import float32, uint32

from recommender.engine.arrays import Arrays, Floats, Ints
from recommender.engine.numerics.compiled import compiled, reads


def flattened(booster: Any) -> Arrays:
    """The nodes of all the trees, end to end. A leaf's children are node 0."""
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
    """How far each column's splits move each row's prediction from `start` (Saabas's method)."""
    nodes = (forest[name] for name in ("roots", "children", "columns", "limits", "values"))
    return _walk(*nodes, np.ascontiguousarray(features, np.float32))


def start(forest: Arrays) -> float:
    return float(forest["values"][forest["roots"]].sum())


@compiled(reads(uint32), reads(uint32, 2), reads(uint32), *[reads(float32)] * 2, reads(float32, 2))
def _walk(
    roots: Ints, children: Ints, columns: Ints, limits: Floats, values: Floats, rows: Floats
) -> Floats:
    moves = np.zeros(rows.shape, np.float32)
    for root in roots:
        for row in range(len(rows)):
            node = root
            while children[node, 0]:
                column = columns[node]
                child = children[node, int(rows[row, column] >= limits[node])]
                moves[row, column] += values[child] - values[node]
                node = child
    return moves
