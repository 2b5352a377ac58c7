"""K-Means, with centres that are kept as a plain array."""

import numpy as np

from recommender.engine.arrays import Floats, Ints


def find_centres(points: Floats, count: int, seed: int) -> Floats:
    from sklearn.cluster import KMeans

    distinct, repeats = np.unique(points, axis=0, return_counts=True)
    if len(distinct) <= count:
        return distinct
    return KMeans(count, random_state=seed).fit(distinct, sample_weight=repeats).cluster_centers_


def nearest(points: Floats, centres: Floats) -> Ints:
    return ((centres**2).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
