"""The three sums over people that the private recipe releases.

Adding or removing one person, with all their ratings, moves each by at most 1 in L2 norm.
"""

import numpy as np

from recommender.engine.arrays import Floats, Ints, ratio
from recommender.engine.dataset import Dataset


def film_totals(data: Dataset) -> tuple[Floats, Floats]:
    """Each film's weighted count, and weighted sum of stars above the rater's own mean."""
    above = _centred(data, data.stars)
    lengths = np.maximum(data.per_viewer(), data.per_viewer(above**2))
    weights = lengths[data.viewers] ** -0.5
    return data.per_film(weights), data.per_film(weights * above)


def agreement(data: Dataset, usual: Floats, head: Ints) -> Floats:
    """The upper triangle of Σ s sᵀ, for each person's surprises at `head`, at unit length.

    `usual` and `head` must come from what has already been released.
    """
    data = data.where(np.isin(data.films, head))
    surprises = _centred(data, data.stars - usual[data.films])
    lengths = np.sqrt(np.maximum(data.per_viewer(surprises**2), 1))
    matrix = data.matrix(surprises / lengths[data.viewers])[:, head].astype(np.float64)
    # Without the diagonal, which no neighbour needs, a triangle holds at most half of the square.
    return np.triu((matrix.T @ matrix).toarray(), 1) * np.sqrt(2)


def _centred(data: Dataset, values: Floats) -> Floats:
    return values - ratio(data.per_viewer(values), data.per_viewer())[data.viewers]
