"""What ALS, SVD and SVD++ share when serving: the viewer is folded in, against fixed films."""

from dataclasses import dataclass

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from recommender.engine.arrays import Floats, Ints, as_regressors
from recommender.engine.history import History
from recommender.engine.signals.base import RISING, Signal, side_by_side

FIRST_SPREAD = 0.02  # of the random vectors that training starts from


@dataclass(frozen=True, kw_only=True)
class Factorisation(Signal):
    """stars = mean + viewer's bias + film's bias + viewer · film.

    Its arrays are "mean", and "films", whose last column is the bias.
    """

    columns = {"stars": RISING}
    predicts_stars = True

    rank: PositiveInt
    decay: NonNegativeFloat  # L2 regularisation of a vector, for each of its ratings
    ridge: PositiveFloat  # constant L2 regularisation, of the bias too, for those with few ratings

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        regressors, offsets = self._sides(films)
        return side_by_side(history, films, self._fold_in(history) @ regressors.T + offsets)

    def evidence(self, history: History, films: Ints) -> Floats:
        vectors = self.arrays["films"]
        return vectors[history.films, :-1] @ vectors[films, :-1].T

    def expected_viewer(self, history: History) -> Floats:
        """Versions × (rank + 1): the prior mean, to which regularisation draws the viewer."""
        return np.zeros((history.versions, self.rank + 1), np.float32)

    def _sides(self, films: Ints) -> tuple[Floats, Floats]:
        vectors = self.arrays["films"][films]
        return as_regressors(vectors), vectors[:, -1] + self.arrays["mean"]

    def _fold_in(self, history: History) -> Floats:
        regressors, offsets = self._sides(history.films)
        expected = self.expected_viewer(history)
        weighted = regressors.T * history.rated_weights[:, None]
        gram = weighted @ regressors
        factors = np.arange(self.rank)
        gram[:, factors, factors] += self.decay * history.rated_weights.sum(axis=1, keepdims=True)
        gram += self.ridge * np.eye(self.rank + 1, dtype=np.float32)
        left_over = history.stars - offsets - expected @ regressors.T
        return expected + np.linalg.solve(gram, weighted @ left_over[..., None])[..., 0]
