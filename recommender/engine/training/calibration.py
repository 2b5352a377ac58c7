"""Learns from held-out ratings what chance of a like each number of predicted stars stands for."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from recommender.engine.arrays import Floats
from recommender.engine.data.scale import HIGHEST, LIKED, LOWEST
from recommender.engine.serving.verdicts import (
    GOOD_CHANCE,
    POOR_CHANCE,
    STRONG_CHANCE,
    Calibration,
    Verdict,
)
from recommender.engine.training.report import HitRate

PRIOR_RATINGS = 20  # imagined on the default curve, so that a tiny or one-sided set still fits
LEAST_SLOPE = 0.1  # More stars must mean a better chance.
BANDS = {  # the least chance of each
    Verdict.STRONG: STRONG_CHANCE,
    Verdict.GOOD: GOOD_CHANCE,
    Verdict.EVEN: POOR_CHANCE,
    Verdict.POOR: 0.0,
}


def calibrate(predicted: Floats, given: Floats) -> Calibration:
    default, imagined = Calibration(), np.linspace(LOWEST, HIGHEST, PRIOR_RATINGS)
    stars = np.concatenate([predicted, imagined])
    liked = np.concatenate([given >= LIKED, default.chance(imagined)])

    def log_loss(curve: Floats) -> float:
        odds = curve[0] * (stars - curve[1])
        return -float(np.mean(liked * log_expit(odds) + (1 - liked) * log_expit(-odds)))

    start, bounds = [default.slope, default.even_stars], [(LEAST_SLOPE, None), (None, None)]
    return Calibration(*minimize(log_loss, start, bounds=bounds).x.tolist())


def hit_rates(calibration: Calibration, predicted: Floats, given: Floats) -> list[HitRate]:
    """By stars alone, since a rating held out at random has no place in an order."""
    chances, rates, ceiling = calibration.chance(predicted), [], np.inf
    for verdict, least in BANDS.items():
        if len(own := given[(least <= chances) & (chances < ceiling)]):
            rates.append(HitRate(verdict.value, len(own), float(np.mean(own >= LIKED))))
        ceiling = least
    return rates
