"""Makes a network's matrices smaller: magnitude pruning, and eight-bit weights."""

import numpy as np

from recommender.engine.arrays import Arrays, Floats, Ints

SCALE = ".scale"


def compress(weights: Arrays, *, pruned: float, int8: bool) -> Arrays:
    """Zero the smallest `pruned` share of each matrix, then round it to 255 levels a row."""
    stored = dict(weights)
    for name, matrix in weights.items():
        if matrix.ndim != 2:
            continue
        if pruned:
            matrix = stored[name] = matrix * (np.abs(matrix) > np.quantile(np.abs(matrix), pruned))
        if int8:
            scale = np.abs(matrix).max(axis=1, keepdims=True).clip(min=1e-12) / 127
            stored |= {name: np.round(matrix / scale).astype(np.int8), name + SCALE: scale}
    return stored


def rows_of(stored: Arrays, name: str, rows: Ints | slice = slice(None)) -> Floats:
    """Some rows of an array, as floats. The rest stay small, and shared between processes."""
    scale = stored.get(name + SCALE)
    return stored[name][rows] if scale is None else stored[name][rows] * scale[rows]


def expand(stored: Arrays) -> Arrays:
    return {name: rows_of(stored, name) for name in stored if not name.endswith(SCALE)}
