"""The half-step of ALS with weighted-λ regularisation."""

import numba
import numpy as np

from recommender.engine.arrays import Floats, Ints

SOLVED = 1e-10  # a squared residual below which a further step would divide by rounding


@numba.njit(cache=True, nogil=True, fastmath=True)
def refine(
    starts: Ints,
    columns: Ints,
    targets: Floats,
    own: Floats,
    other: Floats,
    decay: float,
    ridge: float,
    steps: int,
) -> None:
    """Move each row of `own` towards its ridge regression on `other`, by conjugate gradients.

    This takes time in proportion to the rank, where an exact solve takes its square
    (Takács, Pilászy and Tikk, 2011).
    """
    size = own.shape[1]
    regressors = other.copy()
    regressors[:, -1] = 1
    penalty = np.empty(size, np.float32)
    for row in range(len(own)):
        first, end, vector = starts[row], starts[row + 1], own[row]
        if first == end:
            vector[:] = 0
            continue
        penalty[:] = ridge + decay * (end - first)
        penalty[-1] = ridge
        wanted = targets[first:end].copy()
        for entry in range(first, end):
            wanted[entry - first] -= other[columns[entry], -1]
        residual = -_gradient(regressors, columns[first:end], wanted, penalty, vector)
        wanted[:] = 0
        direction, energy = residual.copy(), _dot(residual, residual)
        for _ in range(steps):
            if energy < SOLVED:
                break
            bent = _gradient(regressors, columns[first:end], wanted, penalty, direction)
            length = energy / _dot(direction, bent)
            for a in range(size):
                vector[a] += length * direction[a]
                residual[a] -= length * bent[a]
            energy, last = _dot(residual, residual), energy
            for a in range(size):
                direction[a] = residual[a] + energy / last * direction[a]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _gradient(
    regressors: Floats, rows: Ints, wanted: Floats, penalty: Floats, vector: Floats
) -> Floats:
    """Xᵀ(X vector − wanted) + penalty × vector, where X is some rows of the regressors."""
    total = penalty * vector
    for entry in range(len(rows)):
        row = np.uint32(rows[entry])  # Unsigned, so that numba adds no test for negative indices.
        error = -wanted[entry]
        for a in range(len(vector)):
            error += regressors[row, a] * vector[a]
        for a in range(len(vector)):
            total[a] += error * regressors[row, a]
    return total


@numba.njit(cache=True, nogil=True, fastmath=True)
def _dot(left: Floats, right: Floats) -> np.float32:
    total = np.float32(0)
    for a in range(len(left)):
        total += left[a] * right[a]
    return total
