"""The Gaussian mechanism of differential privacy."""

import os

import numpy as np
from scipy import optimize, special

from recommender.engine.arrays import Floats
from recommender.engine.errors import CannotTrain


def calibrate(epsilon: float, delta: float) -> float:
    """The least noise that makes a sum (ε, δ)-private, if a person moves it by at most 1 in L2.

    This is the exact condition of Balle and Wang (2018), which holds for every ε. Releases with
    noise σ / √share, whose shares sum to one, together cost the same (Dong, Roth and Su, 2022).
    """
    if not (1e-3 <= epsilon <= 1e3 and 0 < delta < 1):
        raise CannotTrain(f"Privacy needs 0.001 ≤ ε ≤ 1,000 and 0 < δ < 1, not {epsilon}, {delta}.")

    def excess(sigma: float) -> float:
        half, shift = 0.5 / sigma, epsilon * sigma
        leak = special.ndtr(half - shift) - np.exp(epsilon + special.log_ndtr(-half - shift))
        return leak - delta

    return optimize.brentq(excess, 1e-3, 1e6)


def with_noise(exact: Floats, sigma: float) -> Floats:
    """Noise comes from the operating system: anyone who knew a seed could subtract it."""
    bits = np.frombuffer(os.urandom(8 * exact.size), np.uint64) >> np.uint64(12)
    normal = special.ndtri((bits + 0.5) / 2**52).reshape(exact.shape)
    # Rounding drops the low bits, whose pattern could betray the exact value.
    return (np.round((exact + sigma * normal) / sigma * 64) * sigma / 64).astype(np.float32)
