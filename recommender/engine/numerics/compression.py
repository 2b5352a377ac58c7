"""Makes matrices smaller: magnitude pruning, and int8 quantisation."""

import numpy as np

from recommender.engine.arrays import Arrays, Floats, Ints

SCALE = ".scale"
LARGEST_INT8 = 127
LEAST_SCALE = 1e-12  # for a row of zeros


def compress(weights: Arrays, *, pruned: float = 0.0, int8: bool = True) -> Arrays:
    """Zero the smallest `pruned` share of each matrix, then round it to 255 levels a row."""
    stored = dict(weights)
    for name, matrix in weights.items():
        if matrix.ndim != 2:
            continue
        if pruned:
            matrix = stored[name] = matrix * (np.abs(matrix) > np.quantile(np.abs(matrix), pruned))
        if int8:
            scale = np.abs(matrix).max(axis=1, keepdims=True).clip(min=LEAST_SCALE) / LARGEST_INT8
            stored |= {name: np.round(matrix / scale).astype(np.int8), name + SCALE: scale}
    return stored


def rows_of(stored: Arrays, name: str, rows: Ints | slice = slice(None)) -> Floats:
    """Some rows of an array, as floats. The rest stay small, and shared between processes."""
    scale = stored.get(name + SCALE)
    if scale is None:
        return stored[name][rows]
    floats = stored[name][rows].astype(np.float32)
    floats *= scale[rows]
    return floats


def expand(stored: Arrays) -> Arrays:
    return {name: rows_of(stored, name) for name in stored if not name.endswith(SCALE)}


def dots_with_rows(
    stored: Arrays, name: str, vectors: Floats, rows: Ints | slice = slice(None)
) -> Floats:
    """Vectors × rows of an eight-bit matrix, which is never expanded."""
    from recommender.engine.numerics import kernels

    dots = kernels.int8_dots(stored[name][rows], np.ascontiguousarray(vectors, np.float32))
    dots *= stored[name + SCALE][rows].T
    return dots
