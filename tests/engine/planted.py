"""The made-up world, as the engine's own types."""

import numpy as np

from recommender.engine.data.films import Films
from recommender.engine.dataset import Dataset
from recommender.engine.history import Viewer
from tests import world


def catalogue():
    ids, titles, years, genres, overviews, directors, cast = zip(*world.films(), strict=True)
    return Films(
        np.array(ids),
        titles,
        np.array(years, float),
        [[genre] for genre in genres],
        overviews,
        [[director] for director in directors],
        cast,
        [[] for _ in ids],
    )


def dataset(**more):
    viewers, film_ids, stars, times = map(np.array, zip(*world.ratings(), strict=True))
    return Dataset.of(
        catalogue(), viewers=viewers, film_ids=film_ids, stars=stars, times=times * 1.0, **more
    )


def ids_of(genre):
    first = world.GENRES.index(genre) * world.FILMS_PER_GENRE + 1
    return list(range(first, first + world.FILMS_PER_GENRE))


def viewer(liked=(), disliked=(), **more):
    ids = np.array([*disliked, *liked], np.int64)
    stars = np.array([1.5] * len(disliked) + [4.5] * len(liked))
    return Viewer(ids, stars, 2e9 + 30.0 * np.arange(len(ids)), **more)
