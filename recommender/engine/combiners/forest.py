"""XGBoost's trees as plain arrays, so that serving them needs neither it nor what it imports."""

import json
from typing import Any

import numpy as np
from numba import float32, uint32

from recommender.engine.arrays import Arrays, Floats, Ints
from recommender.engine.methods.compiled import compiled, reads


def flattened(booster: Any, depth: int) -> Arrays:
    """Trees × nodes, each tree filled out to `depth`. Node i has children 2i + 1 and 2i + 2."""
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    shape = len(trees), 2 ** (depth + 1) - 1
    columns, limits = np.zeros(shape, np.uint32), np.zeros(shape, np.float32)
    values = np.zeros(shape, np.float32)

    def place(number: int, node: int, slot: int) -> float:
        """Gives the node's value: the mean of its leaves, weighted as the examples fell."""
        tree = trees[number]
        children = tree["left_children"][node], tree["right_children"][node]
        if 2 * slot + 1 >= shape[1]:
            values[number, slot] = tree["split_conditions"][node]  # where a leaf keeps its value
            return values[number, slot]
        if children[0] < 0:
            children = node, node  # An early leaf is repeated below itself.
        columns[number, slot] = tree["split_indices"][node]
        limits[number, slot] = tree["split_conditions"][node]
        below = [place(number, child, 2 * slot + 1 + side) for side, child in enumerate(children)]
        weights = [tree["sum_hessian"][child] for child in children]
        values[number, slot] = np.average(below, weights=weights)
        return values[number, slot]

    for number in range(len(trees)):
        place(number, 0, 0)
    return {"columns": columns, "limits": limits, "values": values}


def shares(forest: Arrays, features: Floats) -> Floats:
    """How far each column's splits move each row's prediction from `start` (Saabas's method)."""
    rows = np.ascontiguousarray(features, np.float32)
    return _walk(forest["columns"], forest["limits"], forest["values"], rows)


def start(forest: Arrays) -> float:
    return float(forest["values"][:, 0].sum())


@compiled(reads(uint32, 2), reads(float32, 2), reads(float32, 2), reads(float32, 2))
def _walk(columns: Ints, limits: Floats, values: Floats, rows: Floats) -> Floats:
    moves = np.zeros(rows.shape, np.float32)
    for tree in range(len(columns)):
        for row in range(len(rows)):
            node = 0
            while 2 * node + 1 < columns.shape[1]:
                column = columns[tree, node]
                child = 2 * node + 1 + (rows[row, column] >= limits[tree, node])
                moves[row, column] += values[tree, child] - values[tree, node]
                node = child
    return moves
