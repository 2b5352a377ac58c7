"""What is measured: a trained recipe with its signals, popularity, and Surprise's predictors."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from recommender.engine.arrays import Floats, Ints, best
from recommender.engine.dataset import Dataset
from recommender.engine.history import Viewer
from recommender.engine.numerics.metrics import TOP
from recommender.engine.serving.model import Model
from recommender.engine.training.report import ENSEMBLE, POPULARITY

ByName = dict[str, Floats]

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


class System(Protocol):
    """Is told of a viewer's known ratings and their row in the training data, and no more."""

    @property
    def name(self) -> str: ...

    def stars(self, row: int, viewer: Viewer, films: Ints, when: Floats | None) -> ByName:
        """Predictions for rows of the catalogue: its own, and those of any parts, by name."""

    def picks(self, row: int, viewer: Viewer) -> Ints:
        """Rows of the catalogue, best first."""


@dataclass(frozen=True)
class Trained:
    model: Model
    name = ENSEMBLE

    def stars(self, row: int, viewer: Viewer, films: Ints, when: Floats | None) -> ByName:
        ensemble = self.model.stars
        history = viewer.history(self.model.metadata.rows(viewer.film_ids))
        features = ensemble.features(history, films, when)[0]
        parts = {
            f"signal {name}": features[:, ensemble.spans[name].start]
            for name, signal in ensemble.signals.items()
            if signal.predicts_stars
        }
        return {self.name: ensemble.combine(features), **parts}

    def picks(self, row: int, viewer: Viewer) -> Ints:
        return self.model.metadata.rows(self.model.recommender_for(viewer).top(TOP))


@dataclass(frozen=True)
class Popular:
    """Each film's mean stars, and the most liked films."""

    training: Dataset
    name = POPULARITY

    def stars(self, row: int, viewer: Viewer, films: Ints, when: Floats | None) -> ByName:
        return {self.name: self.training.damped_means[films]}

    def picks(self, row: int, viewer: Viewer) -> Ints:
        return first_unseen(self._ranked, viewer, self.training)

    @cached_property
    def _ranked(self) -> Ints:
        return best(self.training.per_film(self.training.liked), self.training.shape[1])


def first_unseen(ranked: Ints, viewer: Viewer, data: Dataset) -> Ints:
    head = ranked[: len(viewer.film_ids) + TOP]
    return head[~np.isin(data.catalogue.ids[head], viewer.film_ids)][:TOP]


def obstacle(name: str, data: Dataset) -> str:
    """Why the baseline would not fit in memory, or nothing."""
    if len(data) > MOST_RATINGS:
        return f"it is limited to {MOST_RATINGS:,} ratings"
    if name == "KNNBasic" and np.count_nonzero(data.per_viewer()) > MOST_NEIGHBOURS:
        return f"it is limited to {MOST_NEIGHBOURS:,} viewers"
    return ""


class Baseline:
    """At Surprise's default settings. It knows viewers by their training ratings alone."""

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

    def stars(self, row: int, viewer: Viewer, films: Ints, when: Floats | None) -> ByName:
        return {self.name: self._predict(row, films)}

    def picks(self, row: int, viewer: Viewer) -> Ints:
        ranked = self._candidates[best(self._predict(row, self._candidates), CANDIDATES)]
        return first_unseen(ranked, viewer, self._training)

    def _predict(self, row: int, films: Ints) -> Floats:
        predict = self._algorithm.predict
        return np.array([predict(row, film, clip=False).est for film in films.tolist()])
