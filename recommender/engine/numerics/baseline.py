"""The stars to expect before taste comes into it: the film's usual plus the viewer's leniency.

These are the baseline estimates of Koren (2010), fitted by alternating means.
"""

import numpy as np

from recommender.engine.arrays import Floats
from recommender.engine.dataset import Dataset
from recommender.engine.history import History, average

FILM_DOUBT, VIEWER_DOUBT = 5.0, 5.0  # imaginary average ratings
ROUNDS = 5


def fit_baseline(data: Dataset) -> tuple[Floats, Floats]:
    """Each film's usual stars, and each rating's surprise: how far it lies above the baseline."""
    lengths = data.per_viewer()
    leniency = np.zeros(len(data), np.float32)
    for _ in range(ROUNDS):
        above = data.per_film(data.stars - data.mean - leniency)
        usual = data.mean + above / (data.counts + FILM_DOUBT)
        beyond = data.stars - usual[data.films]
        leniency = (data.per_viewer(beyond) / (lengths + VIEWER_DOUBT))[data.viewers]
    return usual, beyond - leniency


def read_history(history: History, usual: Floats) -> tuple[Floats, Floats]:
    """Leniency (versions × 1), and surprises (versions × films), zero where there is no verdict."""
    beyond = history.stars - usual[history.films]
    leniency = average(history.verdicts, beyond[:, None], VIEWER_DOUBT)
    return leniency, (beyond - leniency) * history.verdicts
