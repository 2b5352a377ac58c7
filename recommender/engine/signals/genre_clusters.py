from dataclasses import dataclass

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from recommender.engine.arrays import Arrays, Floats, Ints
from recommender.engine.dataset import Dataset
from recommender.engine.history import History, average
from recommender.engine.numerics.baseline import fit_baseline, history_baseline
from recommender.engine.numerics.kmeans import find_centres, nearest
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side


@dataclass(frozen=True, kw_only=True)
class GenreClusters(Signal):
    """K-Means on genres: verdict = Σ residual / (n + doubt), over n rated films of the cluster."""

    label = "Your kind of genre mix"
    columns = {"verdict": RISING, "share": FREE, "cluster": FREE}

    clusters: PositiveInt = 20
    doubt: PositiveFloat = 8.0  # shrinkage

    def learn(self, data: Dataset) -> Arrays:
        genres = data.catalogue.genre_labels.matrix.toarray()
        clusters = nearest(genres, find_centres(genres, self.clusters, self.seed))
        return {"clusters": clusters.astype(np.int32), "film_means": fit_baseline(data)[0]}

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        clusters = self.arrays["clusters"]
        _, residuals = history_baseline(history, self.arrays["film_means"])
        members = np.eye(self.clusters, dtype=np.float32)[clusters[history.films]]
        mean = residuals @ members / (history.rated_weights @ members + self.doubt)
        share = average(history.weights, members, self.doubt)
        own = clusters[films]
        return side_by_side(history, films, mean[:, own], share[:, own], own)

    def evidence(self, history: History, films: Ints) -> Floats:
        clusters = self.arrays["clusters"]
        return (clusters[history.films, None] == clusters[films]).astype(np.float32)
