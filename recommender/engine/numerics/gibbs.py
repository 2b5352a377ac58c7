"""Gibbs sampling of a matrix factorisation whose priors are regressed on side features.

The model is Bayesian PMF (Salakhutdinov and Mnih, 2008) with the side information of Macau
(Simm et al., 2015) and a noise level for each viewer.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import linalg, stats

from recommender.engine.arrays import Floats, Ints
from recommender.engine.dataset import Dataset
from recommender.engine.numerics.solver import paired_dots, solve_rows


class Side:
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
        self.vectors = random.normal(0, 0.1, (len(features), rank + 1)).astype(np.float32)
        self.precision = np.eye(rank + 1) * 10
        self.link = np.zeros((features.shape[1], rank + 1))
        self.link_ridges = np.full(features.shape[1], 10.0)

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
        self.link_ridges = self.random.gamma(1 + size / 2, 1 / (0.01 + energy / 2))

    def draw_vectors(self, other: "Side", targets: Floats, weights: Floats) -> None:
        means = (self.features @ self.link).astype(np.float32)
        self.vectors = means.copy()
        self.vectors[self.active] = solve_rows(
            self.starts,
            self.others,
            targets[self.order] - other.vectors[self.others, -1],
            weights[self.order],
            other.regressors(),
            self.precision,
            means[self.active],
            self.random.standard_normal((len(self.active), means.shape[1])),
        )

    def regressors(self) -> Floats:
        """The vectors with a one in place of the bias, to meet the other side's bias."""
        regressors = self.vectors.copy()
        regressors[:, -1] = 1
        return regressors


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
    noise_doubt: float,
    seed: int,
) -> Iterator[Draw]:
    """Yield one draw per sweep, without end."""
    random = np.random.default_rng(seed)
    viewers = Side(viewer_features, data.viewers, data.films, rank, random)
    films = Side(film_features, data.films, data.viewers, rank, random)
    targets = data.stars - np.float32(data.mean)
    weights = np.full(len(data), 2.0, np.float32)
    counts = data.per_viewer()
    while True:
        for side, other in ((viewers, films), (films, viewers)):
            side.draw_vectors(other, targets, weights)
            side.draw_prior()
        fitted = paired_dots(viewers.vectors, data.viewers, films.regressors(), data.films)
        errors = (targets - fitted - films.vectors[data.films, -1]) ** 2
        noise = float(errors.mean()) + 1e-3
        scatter = noise_doubt * noise + data.per_viewer(errors)
        sharpness = random.gamma((noise_doubt + counts) / 2, 2 / scatter)
        weights = sharpness.astype(np.float32)[data.viewers]
        yield Draw(films.vectors, viewers.link, viewers.precision, noise)
