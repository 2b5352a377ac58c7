"""The Gaussian mechanism of differential privacy, and the three sums that it releases.

Adding or removing one person, with all their ratings, moves each sum by at most 1 in L2 norm.
"""

import os

import numpy as np
from scipy import optimize, special

from recommender.engine.arrays import Floats, Ints, ratio
from recommender.engine.dataset import Dataset

SIGMA_RANGE = 1e-3, 1e6  # holds the answer for every ε from 0.001 to 1,000
STEPS_PER_SIGMA = 64  # to which a release is rounded


def calibrate(epsilon: float, delta: float) -> float:
    """The least noise that makes a sum (ε, δ)-private, if a person moves it by at most 1 in L2.

    This is the exact condition of Balle and Wang (2018), which holds for every ε. Releases with
    noise σ / √share, whose shares sum to one, together cost the same (Dong, Roth and Su, 2022).
    """

    def excess(sigma: float) -> float:
        half, shift = 0.5 / sigma, epsilon * sigma
        leak = special.ndtr(half - shift) - np.exp(epsilon + special.log_ndtr(-half - shift))
        return leak - delta

    return optimize.brentq(excess, *SIGMA_RANGE)


def with_noise(exact: Floats, sigma: float) -> Floats:
    """Noise comes from the operating system: anyone who knew a seed could subtract it."""
    bits = np.frombuffer(os.urandom(8 * exact.size), np.uint64) >> np.uint64(64 - 52)
    normal = special.ndtri((bits + 0.5) / 2**52).reshape(exact.shape)
    # Rounding drops the low bits, whose pattern could betray the exact value.
    steps = np.round((exact + sigma * normal) / sigma * STEPS_PER_SIGMA)
    return (steps * sigma / STEPS_PER_SIGMA).astype(np.float32)


def film_totals(data: Dataset) -> tuple[Floats, Floats]:
    """Each film's weighted count, and weighted sum of stars above the rater's own mean."""
    above = _centred(data, data.stars)
    lengths = np.maximum(data.per_viewer(), data.per_viewer(above**2))
    weights = lengths[data.viewers] ** -0.5
    return data.per_film(weights), data.per_film(weights * above)


def agreement(data: Dataset, film_means: Floats, head: Ints) -> Floats:
    """The upper triangle of Σ s sᵀ, for each person's residuals at `head`, at unit length.

    `film_means` and `head` must come from what has already been released.
    """
    data = data.where(np.isin(data.films, head))
    residuals = _centred(data, data.stars - film_means[data.films])
    lengths = np.sqrt(np.maximum(data.per_viewer(residuals**2), 1))
    matrix = data.matrix(residuals / lengths[data.viewers])[:, head].astype(np.float64)
    # Without the diagonal, which no neighbour needs, a triangle holds at most half of the square.
    return np.triu((matrix.T @ matrix).toarray(), 1) * np.sqrt(2)


def _centred(data: Dataset, values: Floats) -> Floats:
    return values - ratio(data.per_viewer(values), data.per_viewer())[data.viewers]
