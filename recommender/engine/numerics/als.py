"""The training loop of ALS with weighted-λ regularisation."""

import numba
import numpy as np
from scipy import sparse

from recommender.engine.arrays import Floats, Ints

GRADIENT_STEPS = 3  # Each sweep starts from the last one's answer, so a few are enough.


def alternate(
    targets: sparse.csr_array, *, rank: int, sweeps: int, decay: float, ridge: float, seed: int
) -> Floats:
    """Film vectors, each ending in its bias, for a matrix of viewers × films."""
    by_film = sparse.csr_array(targets.T)
    viewers = np.zeros((targets.shape[0], rank + 1), np.float32)
    films = np.random.default_rng(seed).normal(0, 0.02, (targets.shape[1], rank + 1))
    films = films.astype(np.float32)
    for _ in range(sweeps):
        for rows, own, other in ((targets, viewers, films), (by_film, films, viewers)):
            refine(rows.indptr, rows.indices, rows.data, own, other, decay, ridge, GRADIENT_STEPS)
    return films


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
            if energy < 1e-10:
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
