"""The exact least-squares step of Gibbs sampling."""

import numba
import numpy as np

from recommender.engine.arrays import Floats, Ints

FEWEST_FOR_BLAS = 8


@numba.njit(cache=True, nogil=True, fastmath=True)
def solve_rows(
    starts: Ints,
    columns: Ints,
    targets: Floats,
    weights: Floats,
    other: Floats,
    precision: Floats,
    prior_means: Floats,
    noise: Floats,
) -> Floats:
    """Regress each row's targets on the other side's vectors, under a Gaussian prior.

    Row r holds entries `starts[r]` to `starts[r + 1]`, and its prior has mean `prior_means[r]`.
    With standard normal `noise` the result is a draw from the posterior; with zeros, its mean.
    """
    size = other.shape[1]
    solved = np.empty((len(starts) - 1, size), np.float32)
    gram = np.empty((size, size), np.float64)
    right = np.empty(size, np.float64)
    seen = np.empty((np.diff(starts).max(), size), np.float32)
    for row in range(len(solved)):
        first, count = starts[row], starts[row + 1] - starts[row]
        for a in range(size):
            right[a] = 0.0
            for b in range(size):
                gram[a, b] = precision[a, b]
                right[a] += gram[a, b] * prior_means[row, b]
        for entry in range(count):
            root = np.sqrt(weights[first + entry])
            target = targets[first + entry] * root
            for a in range(size):
                seen[entry, a] = other[columns[first + entry], a] * root
                right[a] += seen[entry, a] * target
        if count >= FEWEST_FOR_BLAS:
            gram += seen[:count].T @ seen[:count]
        else:
            for entry in range(count):
                for a in range(size):
                    for b in range(a + 1):
                        gram[a, b] += seen[entry, a] * seen[entry, b]
        _draw(gram, right, noise[row])
        solved[row] = right
    return solved


@numba.njit(cache=True, nogil=True, fastmath=True)
def _draw(gram: Floats, right: Floats, noise: Floats) -> None:
    """Turn `right` into L⁻ᵀ(L⁻¹ right + noise), where gram = LLᵀ; LAPACK costs more to call."""
    size = len(right)
    for a in range(size):
        for b in range(a + 1):
            total = gram[a, b]
            for c in range(b):
                total -= gram[a, c] * gram[b, c]
            gram[a, b] = np.sqrt(total) if a == b else total / gram[b, b]
        for c in range(a):
            right[a] -= gram[a, c] * right[c]
        right[a] /= gram[a, a]
    right += noise
    for a in range(size - 1, -1, -1):
        right[a] /= gram[a, a]
        for c in range(a):
            right[c] -= gram[a, c] * right[a]


@numba.njit(cache=True, nogil=True, fastmath=True)
def paired_dots(left: Floats, left_rows: Ints, right: Floats, right_rows: Ints) -> Floats:
    """The dot product of each pair of rows, without gathering them first."""
    dots = np.empty(len(left_rows), np.float32)
    for pair in range(len(dots)):
        total = np.float32(0)
        for a in range(left.shape[1]):
            total += left[left_rows[pair], a] * right[right_rows[pair], a]
        dots[pair] = total
    return dots
