"""Describes a set of ratings in plain data. Nothing in it is about any one viewer."""

from typing import Any

import numpy as np
from scipy import sparse

from recommender.engine.arrays import best, unit_rows
from recommender.engine.data.scale import HIGHEST
from recommender.engine.dataset import Dataset

MAPPED_FILMS = 400
ACTIVITY_STEPS = [0, 1, 5, 20, 100, 500]  # where each band of rating counts begins


def survey(data: Dataset) -> dict[str, Any]:
    genres = data.catalogue.genre_labels
    halves = np.bincount(np.rint(data.stars * 2).astype(np.int8), minlength=2 * int(HIGHEST) + 1)[
        1:
    ]
    bands = [*ACTIVITY_STEPS, np.inf]
    return {
        "ratings": len(data),
        "viewers": data.shape[0],
        "films": data.shape[1],
        "mean": data.mean,
        "half_stars": halves.tolist(),
        "genres": genres.names,
        "films_by_genre": genres.matrix.sum(axis=0).astype(int).tolist(),
        "ratings_by_genre": (data.counts.astype(float) @ genres.matrix).astype(int).tolist(),
        "activity_steps": ACTIVITY_STEPS,
        "films_by_activity": np.histogram(data.counts, bands)[0].tolist(),
        "viewers_by_activity": np.histogram(data.per_viewer(), bands)[0].tolist(),
        "map": _map(data),
    }


def _map(data: Dataset) -> dict[str, Any] | None:
    """The most rated films, first to last, on the two main components of who liked them."""
    from sklearn.decomposition import PCA

    rows = best(data.counts, MAPPED_FILMS)
    rows = rows[data.per_film(data.liked)[rows] > 0]
    audiences = unit_rows(sparse.csr_array(data.matrix(data.liked)[:, rows].T))
    if min(audiences.shape) < 3 or (audiences[1:] != audiences[:-1]).nnz == 0:
        return None
    analysis = PCA(2, random_state=0)
    places = analysis.fit_transform(audiences).astype(float).round(4).tolist()
    films = data.catalogue
    return {
        "explained": analysis.explained_variance_ratio_.tolist(),
        "films": [
            {"title": films.titles[row], "genres": list(films.genres[row]), "x": x, "y": y}
            for row, (x, y) in zip(rows, places, strict=True)
        ],
    }
