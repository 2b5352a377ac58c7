"""Gibbs sampling of a matrix factorisation whose priors are regressed on side features.

The model is Bayesian PMF (Salakhutdinov and Mnih, 2008) with the side information of Macau
(Simm et al., 2015) and a noise level for each viewer.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numba
import numpy as np
from scipy import linalg, stats

from recommender.engine.arrays import Floats, Ints, as_regressors
from recommender.engine.dataset import Dataset

# Where the chain starts, which the burn-in forgets.
FIRST_SPREAD, FIRST_PRECISION, FIRST_NOISE_PRECISION = 0.1, 10.0, 2.0
RIDGE_RATE = 0.01  # of the vague gamma prior on each side feature's ridge
LEAST_NOISE = 1e-3  # in squared stars, so that a perfect fit keeps a finite precision
FEWEST_FOR_BLAS = 8  # ratings in a row; with fewer, the call costs more than a plain loop


class FactorSide:
    """The viewers or the films: a vector each, whose last entry is a bias, and their prior."""

    def __init__(
        self, features: Floats, rows: Ints, others: Ints, rank: int, random: np.random.Generator
    ) -> None:
        self.random = random
        self.features = features
        self.order = np.argsort(rows, kind="stable")
        self.others = others[self.order]
        counts = np.bincount(rows, minlength=len(features))
        # Rows with no ratings teach the prior nothing, and would slow the chain's mixing.
        self.active = np.flatnonzero(counts)
        self.starts = np.concatenate([[0], np.cumsum(counts[self.active])])
        self.active_features = features[self.active].astype(np.float64)
        self.feature_gram = self.active_features.T @ self.active_features
        self.vectors = random.normal(0, FIRST_SPREAD, (len(features), rank + 1)).astype(np.float32)
        self.precision = np.eye(rank + 1) * FIRST_PRECISION
        self.link = np.zeros((features.shape[1], rank + 1))
        self.link_ridges = np.full(features.shape[1], FIRST_PRECISION)

    def draw_prior(self) -> None:
        own = self.vectors[self.active].astype(np.float64)
        size = own.shape[1]
        root = linalg.cholesky(self.feature_gram + np.diag(self.link_ridges))
        mean = linalg.cho_solve((root, False), self.active_features.T @ own)
        spread = linalg.solve_triangular(root, self.random.standard_normal(mean.shape))
        self.link = mean + spread @ linalg.cholesky(np.linalg.inv(self.precision))
        left_over = own - self.active_features @ self.link
        scatter = (
            np.eye(size) + left_over.T @ left_over + self.link.T * self.link_ridges @ self.link
        )
        freedom = size + len(own) + len(self.link)
        self.precision = stats.wishart.rvs(
            freedom, np.linalg.inv(scatter), random_state=self.random
        )
        energy = (self.link @ self.precision * self.link).sum(axis=1)
        self.link_ridges = self.random.gamma(1 + size / 2, 1 / (RIDGE_RATE + energy / 2))

    def draw_vectors(self, other: "FactorSide", targets: Floats, weights: Floats) -> None:
        means = (self.features @ self.link).astype(np.float32)
        self.vectors = means.copy()
        self.vectors[self.active] = solve_rows(
            self.starts,
            self.others,
            targets[self.order] - other.vectors[self.others, -1],
            weights[self.order],
            as_regressors(other.vectors),
            self.precision,
            means[self.active],
            self.random.standard_normal((len(self.active), means.shape[1])),
        )


@dataclass(frozen=True)
class Draw:
    """One sample of all that folding in a viewer needs."""

    films: Floats
    link: Floats
    precision: Floats
    noise: float


def sample(
    data: Dataset,
    viewer_features: Floats,
    film_features: Floats,
    rank: int,
    noise_shrinkage: float,
    seed: int,
) -> Iterator[Draw]:
    """Yield one draw per sweep, without end."""
    random = np.random.default_rng(seed)
    viewers = FactorSide(viewer_features, data.viewers, data.films, rank, random)
    films = FactorSide(film_features, data.films, data.viewers, rank, random)
    targets = data.stars - np.float32(data.mean)
    weights = np.full(len(data), FIRST_NOISE_PRECISION, np.float32)
    counts = data.per_viewer()
    while True:
        for side, other in ((viewers, films), (films, viewers)):
            side.draw_vectors(other, targets, weights)
            side.draw_prior()
        regressors = as_regressors(films.vectors)
        fitted = paired_dots(viewers.vectors, data.viewers, regressors, data.films)
        errors = (targets - fitted - films.vectors[data.films, -1]) ** 2
        noise = float(errors.mean()) + LEAST_NOISE
        scatter = noise_shrinkage * noise + data.per_viewer(errors)
        precisions = random.gamma((noise_shrinkage + counts) / 2, 2 / scatter)
        weights = precisions.astype(np.float32)[data.viewers]
        yield Draw(films.vectors, viewers.link, viewers.precision, noise)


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
