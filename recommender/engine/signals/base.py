"""The one interface behind which every model sits."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from pydantic import NonNegativeInt

from recommender.engine.arrays import Arrays, Floats, Ints, Mask
from recommender.engine.dataset import Dataset
from recommender.engine.errors import CannotTrain
from recommender.engine.history import History
from recommender.engine.parts import Component

RISING, FREE = 1, 0


@dataclass(frozen=True, kw_only=True)
class Signal(Component, ABC):
    """A model's settings and, once fitted, its arrays. It keeps nothing about any one member."""

    label: ClassVar[str]  # as viewers and admins read it
    # What `score` returns, the signal's own best guess first. A combiner may never let a
    # higher value in a RISING column lower a film's score.
    columns: ClassVar[dict[str, int]]
    predicts_stars: ClassVar[bool] = False  # whether the first column is in stars
    personal: ClassVar[bool] = True  # whether its scores depend on the history at all
    most_ratings: ClassVar[int | None] = None  # beyond which it learns from a sample of viewers

    seed: NonNegativeInt = 0

    def objection(self, data: Dataset) -> str | None:
        """Why this data cannot teach the signal, in a sentence for the admin; None if it can."""
        return None

    def fit(self, data: Dataset) -> Self:
        arrays = self.learn(data.sampled(self.most_ratings))
        for name, array in arrays.items():
            if array.dtype.kind == "f" and not np.isfinite(array).all():
                raise CannotTrain(f"{self.label} diverged: its array {name!r} is not finite.")
        return replace(self, arrays=arrays)

    @abstractmethod
    def learn(self, data: Dataset) -> Arrays:
        """Everything that `score` will need, as plain arrays."""

    @abstractmethod
    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        """Versions of the history × films × columns.

        A film's score must not depend on which others are asked about. `when` is the time at
        which each film is rated, where that is known.
        """

    def score_all(self, history: History, column: str, catalogue_size: int) -> Floats:
        """One column for every film: versions × films. A retriever may do this more cheaply."""
        return self.score(history, np.arange(catalogue_size))[..., [*self.columns].index(column)]

    def evidence(self, history: History, films: Ints) -> Floats | None:
        """How much each of the viewer's films speaks for each film asked about, if it can say."""
        return None


def side_by_side(history: History, films: Ints, *columns: Floats | Mask | float) -> Floats:
    """Stack columns that are per film, per version or both into the shape of `Signal.score`."""
    # Laid out column by column, which is the quickest to fill.
    scores = np.empty((len(columns), history.versions, len(films)), np.float32)
    for number, column in enumerate(columns):
        scores[number] = column
    return scores.transpose(1, 2, 0)
