"""What the item-based kNN models share."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from pydantic import PositiveFloat

from recommender.engine.arrays import Floats, Ints
from recommender.engine.history import History
from recommender.engine.numerics.baseline import history_baseline
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side


@dataclass(frozen=True, kw_only=True)
class Neighbourhood(Signal):
    """stars = baseline + Σ similarity × residual / (Σ similarity + doubt), over a history.

    Its arrays include "film_means", from `fit_baseline`.
    """

    columns = {"stars": RISING, "support": FREE}
    predicts_stars = True

    doubt: PositiveFloat  # shrinkage towards the baseline

    @abstractmethod
    def similarity_sums(self, weights: Floats, watched: Ints, films: Ints) -> Floats:
        """`weights` (rows × watched) times the similarity of `watched` to `films`."""

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        film_means = self.arrays["film_means"]
        user_bias, residuals = history_baseline(history, film_means)
        weights = np.vstack([residuals, history.rated_weights])
        votes, support = np.split(self.similarity_sums(weights, history.films, films), 2)
        stars = film_means[films] + user_bias + votes / (support + self.doubt)
        return side_by_side(history, films, stars, support / (support + self.doubt))
