"""What is measured: a trained recipe with its signals, and popularity."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from recommender.engine.arrays import Floats, Ints, best
from recommender.engine.dataset import Dataset
from recommender.engine.history import Viewer
from recommender.engine.numerics.metrics import TOP
from recommender.engine.serving.model import Model
from recommender.engine.training.report import ENSEMBLE, POPULARITY


class System(Protocol):
    """Is told of a viewer's known ratings and their row in the training data, and no more."""

    @property
    def name(self) -> str: ...

    def stars(
        self, row: int, viewer: Viewer, films: Ints, when: Floats | None
    ) -> dict[str, Floats]:
        """Predictions for rows of the catalogue: its own, and those of any parts, by name."""

    def picks(self, row: int, viewer: Viewer) -> Ints:
        """Rows of the catalogue, best first."""


@dataclass(frozen=True)
class Trained:
    model: Model
    name = ENSEMBLE

    def stars(
        self, row: int, viewer: Viewer, films: Ints, when: Floats | None
    ) -> dict[str, Floats]:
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

    def stars(
        self, row: int, viewer: Viewer, films: Ints, when: Floats | None
    ) -> dict[str, Floats]:
        return {self.name: self.training.damped_means[films]}

    def picks(self, row: int, viewer: Viewer) -> Ints:
        return first_unseen(self._ranked, viewer, self.training)

    @cached_property
    def _ranked(self) -> Ints:
        return best(self.training.per_film(self.training.liked), self.training.shape[1])


def first_unseen(ranked: Ints, viewer: Viewer, data: Dataset) -> Ints:
    head = ranked[: len(viewer.film_ids) + TOP]
    return head[~np.isin(data.catalogue.ids[head], viewer.film_ids)][:TOP]
