"""Surprise's classic predictors, at their default settings."""

from typing import Any

import numpy as np

from recommender.engine.arrays import Floats, Ints, best
from recommender.engine.dataset import Dataset
from recommender.engine.evaluation.systems import first_unseen
from recommender.engine.history import Viewer

# Each one's class in Surprise, with what keeps it quiet and repeatable.
BASELINES: dict[str, tuple[str, dict[str, Any]]] = {
    "NormalPredictor": ("NormalPredictor", {}),
    "BaselineOnly": ("BaselineOnly", {"verbose": False}),
    "KNNBasic": ("KNNBasic", {"verbose": False}),
    "SVD": ("SVD", {"random_state": 0}),
    "SVD++": ("SVDpp", {"random_state": 0, "cache_ratings": True}),
    "CoClustering": ("CoClustering", {"random_state": 0}),
}
MOST_RATINGS = 3_000_000  # Surprise keeps several Python objects for each.
MOST_NEIGHBOURS = 8000  # KNNBasic holds three dense tables of viewers × viewers.
CANDIDATES = 500  # Surprise takes a call per film, so it ranks only the most rated.


def obstacle(name: str, data: Dataset) -> str:
    """Why the baseline would not fit in memory, or nothing."""
    if len(data) > MOST_RATINGS:
        return f"it is limited to {MOST_RATINGS:,} ratings"
    if name == "KNNBasic" and np.count_nonzero(data.per_viewer()) > MOST_NEIGHBOURS:
        return f"it is limited to {MOST_NEIGHBOURS:,} viewers"
    return ""


class Baseline:
    """Knows viewers by their training ratings alone, since Surprise cannot fold any in."""

    def __init__(self, name: str, training: Dataset) -> None:
        import pandas as pd
        import surprise

        self.name, self._training = name, training
        table = pd.DataFrame(
            {"viewer": training.viewers, "film": training.films, "stars": training.stars}
        )
        reader = surprise.Reader(rating_scale=(training.stars.min(), training.stars.max()))
        kind, settings = BASELINES[name]
        np.random.seed(0)  # NormalPredictor draws from NumPy's global state.
        self._algorithm = getattr(surprise, kind)(**settings)
        self._algorithm.fit(surprise.Dataset.load_from_df(table, reader).build_full_trainset())
        self._candidates = best(training.counts, CANDIDATES)

    def stars(
        self, row: int, viewer: Viewer, films: Ints, when: Floats | None
    ) -> dict[str, Floats]:
        return {self.name: self._predict(row, films)}

    def picks(self, row: int, viewer: Viewer) -> Ints:
        ranked = self._candidates[best(self._predict(row, self._candidates), CANDIDATES)]
        return first_unseen(ranked, viewer, self._training)

    def _predict(self, row: int, films: Ints) -> Floats:
        predict = self._algorithm.predict
        return np.array([predict(row, film, clip=False).est for film in films.tolist()])
