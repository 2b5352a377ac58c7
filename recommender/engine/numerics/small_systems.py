"""Solves many small linear systems at once. LAPACK takes them one by one, several times slower."""

import numpy as np
from numba import float32

from recommender.engine.arrays import Floats
from recommender.engine.numerics.compiled import compiled


def solve_each(left: Floats, right: Floats) -> Floats:
    """As `np.linalg.solve` on stacks of positive-definite matrices, and of vectors."""
    size = right.shape[-1]
    augmented = np.empty((size, size + 1, right.size // size), np.float32)
    augmented[:, :-1] = left.reshape(-1, size, size).transpose(1, 2, 0)
    augmented[:, -1] = right.reshape(-1, size).T
    _eliminate(augmented)
    return np.ascontiguousarray(augmented[:, -1].T).reshape(right.shape)


@compiled(float32[:, :, ::1])
def _eliminate(augmented: Floats) -> None:
    """Gauss-Jordan, which such matrices allow without pivoting. Systems lie along the last axis."""
    size = len(augmented)
    for pivot in range(size):
        for column in range(pivot + 1, size + 1):
            scaled, diagonal = augmented[pivot, column], augmented[pivot, pivot]
            for system in range(len(scaled)):
                scaled[system] /= diagonal[system]
            for row in range(size):
                if row != pivot:
                    cells, factors = augmented[row, column], augmented[row, pivot]
                    for system in range(len(cells)):
                        cells[system] -= factors[system] * scaled[system]
