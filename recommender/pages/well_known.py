"""Films that a newcomer is likely to have seen and have a view on."""

from collections.abc import Collection, Sequence

import numpy as np

from recommender.cards import Programme

POOL_FACTOR = 8
# How much of its fame a film keeps for each one already chosen from its decade, and for each
# that shares all of its genres.
SAME_DECADE = 0.86
SAME_GENRES = 0.8


def well_known(
    programme: Programme, genres: Sequence[str], count: int, exclude: Collection[int] = ()
) -> list[int]:
    """Much-rated films, taken from each genre in turn and spread over decades and kinds."""
    shelf = programme.shelf
    # Weighting by the mean keeps famous flops from the front.
    fame = (shelf.rating_counts + 1.0) * np.nan_to_num(shelf.rating_means, nan=3.0) ** 2
    allowed = programme.allowed & ~np.isin(shelf.ids, list(exclude))
    pools = []
    for mask in [allowed & shelf.in_genres([genre]) for genre in genres] or [allowed]:
        rows = np.flatnonzero(mask)
        pools.append(rows[np.argsort(-fame[rows], kind="stable")[: count * POOL_FACTOR]])

    rows = np.unique(np.concatenate(pools))
    kinds = shelf.has_genre[rows]
    decades = np.nan_to_num(shelf.years[rows]) // 10
    worth = fame[rows]
    turns = [np.isin(rows, pool) for pool in pools]
    chosen: list[int] = []
    while len(chosen) < count and (turns := [turn for turn in turns if worth[turn].any()]):
        best = int(np.argmax(worth * turns[0]))
        chosen.append(int(shelf.ids[rows[best]]))
        worth[decades == decades[best]] *= SAME_DECADE
        worth[(kinds == kinds[best]).all(axis=1)] *= SAME_GENRES
        worth[best] = 0
        turns.append(turns.pop(0))
    return chosen
