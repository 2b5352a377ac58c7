"""Films that a newcomer is likely to have seen and have a view on."""

from collections import deque
from collections.abc import Collection, Sequence

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.serving.personaliser import Personaliser

POOL_FACTOR = 8
# How much of its fame a film keeps for each one already chosen from its decade, and for each
# that shares all of its genres.
SAME_DECADE = 0.86
SAME_GENRES = 0.8


def well_known(
    personaliser: Personaliser, genres: Sequence[str], count: int, exclude: Collection[int] = ()
) -> list[int]:
    """Much-rated films, taken from each genre in turn and spread over decades and kinds."""
    catalogue = personaliser.catalogue
    # Weighting by the mean keeps famous flops from the front.
    fame = (catalogue.rating_counts + 1.0) * np.nan_to_num(catalogue.rating_means, nan=3.0) ** 2
    allowed = personaliser.allowed & ~np.isin(catalogue.ids, list(exclude))
    masks = [allowed & catalogue.in_genres([genre]) for genre in genres] or [allowed]
    pools = [_most_famous(np.flatnonzero(mask), fame, count * POOL_FACTOR) for mask in masks]

    rows = np.unique(np.concatenate(pools))
    # One number for each mix of genres.
    kinds = np.array([hash(flags.tobytes()) for flags in catalogue.has_genre[rows]])
    decades = np.nan_to_num(catalogue.years[rows]) // 10
    worth = fame[rows]
    turns = deque(np.isin(rows, pool) for pool in pools)
    chosen: list[int] = []
    while turns and len(chosen) < count:
        turn = turns.popleft()
        if not worth[turn].any():
            continue
        best = int(np.argmax(worth * turn))
        chosen.append(int(catalogue.ids[rows[best]]))
        worth[decades == decades[best]] *= SAME_DECADE
        worth[kinds == kinds[best]] *= SAME_GENRES
        worth[best] = 0
        turns.append(turn)
    return chosen


def _most_famous(rows: Ints, fame: Floats, count: int) -> Ints:
    """In no order."""
    return rows[np.argpartition(-fame[rows], count)[:count]] if len(rows) > count else rows
