"""One epoch of SVD and SVD++: stochastic gradient descent, one viewer at a time."""

import numba
import numpy as np

from recommender.engine.arrays import Floats, Ints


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
    """Koren's updates, in time that is linear in the ratings. Each vector ends in its bias.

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
                gradient, taste = error * film[a], own[a] + watched[a]
                own[a] = own[a] * keep + step * gradient
                watched[a] = watched[a] * keep + implied_step * gradient
                film[a] = film[a] * keep + step * error * taste
        kept = np.float32(keep ** (end - first))
        change = (watched - kept * before) * share
        for entry in range(first, end):
            row = implied[columns[entry]]
            for a in range(rank):
                row[a] = row[a] * kept + change[a]
