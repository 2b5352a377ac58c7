"""What the models that weigh a viewer's films by their likeness to another film share."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.history import History
from recommender.engine.numerics.baseline import read_history
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side


@dataclass(frozen=True, kw_only=True)
class Neighbourhood(Signal):
    """stars = baseline + Σ likeness × surprise / (Σ likeness + doubt), over the viewer's films.

    Its arrays include "film_means", each film's usual stars.
    """

    columns = {"stars": RISING, "support": FREE}
    predicts_stars = True

    doubt: float

    @abstractmethod
    def likeness_sums(self, weights: Floats, watched: Ints, films: Ints) -> Floats:
        """`weights` (rows × watched) times the likeness of `watched` to `films`."""

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        usual = self.arrays["film_means"]
        leniency, surprises = read_history(history, usual)
        weights = np.vstack([surprises, history.verdicts])
        votes, support = np.split(self.likeness_sums(weights, history.films, films), 2)
        stars = usual[films] + leniency + votes / (support + self.doubt)
        return side_by_side(history, films, stars, support / (support + self.doubt))
