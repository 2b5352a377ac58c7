"""The training loop of SVD and SVD++: stochastic gradient descent, one viewer at a time."""

from typing import NamedTuple

import numba
import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.dataset import Dataset


class Parameters(NamedTuple):
    """The last entry of a viewer's or film's vector is its bias."""

    viewers: Floats
    films: Floats
    implied: Floats  # what watching each film says of a viewer


def descend(
    data: Dataset, *, rank: int, epochs: int, rate: float, decay: float, implicit: bool, seed: int
) -> Parameters:
    random = np.random.default_rng(seed)

    def start(counts: Floats) -> Floats:
        vectors = random.normal(0, 0.02, (len(counts), rank + 1)).astype(np.float32)
        vectors[:, -1] = vectors[counts == 0] = 0
        return vectors

    implied = np.zeros((data.shape[1], rank), np.float32)
    learned = Parameters(start(data.per_viewer()), start(data.counts), implied)
    # In order of time, every viewer's vector would lean to their latest films.
    mixed = np.argsort(data.viewers + random.random(len(data)))
    films, targets = data.films[mixed], data.stars[mixed] - np.float32(data.mean)
    for done in range(epochs):
        step = rate * (1 - done / epochs)
        turns = random.permutation(data.shape[0])
        epoch(turns, data.starts, films, targets, *learned, step, decay, implicit)
    return learned


@numba.njit(cache=True, nogil=True, fastmath=True)
def epoch(
    turns: Ints,
    starts: Ints,
    columns: Ints,
    targets: Floats,
    viewers: Floats,
    films: Floats,
    implied: Floats,
    rate: float,
    decay: float,
    implicit: bool,
) -> None:
    """Koren's updates, in time that is linear in the ratings.

    Each rating moves the implied vector of every film that its viewer watched, but all of them
    alike. So only their sum is followed, and its change is shared out when the viewer is done.
    """
    rank = implied.shape[1]
    step, keep = np.float32(rate), np.float32(1 - rate * decay)
    implied_step = step if implicit else np.float32(0)
    for viewer in turns:
        first, end = starts[viewer], starts[viewer + 1]
        own, share = viewers[viewer], np.float32(max(end - first, 1) ** -0.5)
        watched = np.zeros(rank, np.float32)
        for entry in range(first, end):
            for a in range(rank):
                watched[a] += implied[columns[entry], a] * share
        before = watched.copy()
        for entry in range(first, end):
            film = films[columns[entry]]
            error = targets[entry] - own[rank] - film[rank]
            for a in range(rank):
                error -= film[a] * (own[a] + watched[a])
            own[rank] = own[rank] * keep + step * error
            film[rank] = film[rank] * keep + step * error
            for a in range(rank):
                pull, taste = error * film[a], own[a] + watched[a]
                own[a] = own[a] * keep + step * pull
                watched[a] = watched[a] * keep + implied_step * pull
                film[a] = film[a] * keep + step * error * taste
        kept = np.float32(keep ** (end - first))
        change = (watched - kept * before) * share
        for entry in range(first, end):
            row = implied[columns[entry]]
            for a in range(rank):
                row[a] = row[a] * kept + change[a]
