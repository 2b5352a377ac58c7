"""Baseline estimates (Koren, 2010): stars = film's mean + user bias, by alternating means."""

import numpy as np

from recommender.engine.arrays import Floats
from recommender.engine.dataset import Dataset
from recommender.engine.history import History, average

FILM_SHRINKAGE, USER_SHRINKAGE = 5.0, 5.0  # pseudo-ratings with no bias
ROUNDS = 5


def fit_baseline(data: Dataset) -> tuple[Floats, Floats]:
    """Each film's mean (the overall mean plus its bias), and each rating's residual."""
    lengths = data.per_viewer()
    user_bias = np.zeros(len(data), np.float32)
    for _ in range(ROUNDS):
        above = data.per_film(data.stars - data.mean - user_bias)
        film_means = data.mean + above / (data.counts + FILM_SHRINKAGE)
        beyond = data.stars - film_means[data.films]
        user_bias = (data.per_viewer(beyond) / (lengths + USER_SHRINKAGE))[data.viewers]
    return film_means, beyond - user_bias


def history_baseline(history: History, film_means: Floats) -> tuple[Floats, Floats]:
    """User bias (versions × 1), and residuals (versions × films), zero where there is no rating."""
    beyond = history.stars - film_means[history.films]
    user_bias = average(history.rated_weights, beyond[:, None], USER_SHRINKAGE)
    return user_bias, (beyond - user_bias) * history.rated_weights
