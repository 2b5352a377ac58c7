from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, pack, unpack
from recommender.engine.data.films import Films
from recommender.engine.dataset import Dataset
from recommender.engine.history import History, average
from recommender.engine.signals.base import RISING, Signal, side_by_side


@dataclass(frozen=True, kw_only=True)
class Basics(Signal):
    """Popularity, average stars and shared genres: all that can be said before any training."""

    label = "Popularity and genres"
    columns = {"stars": RISING, "fame": RISING, "genres": RISING}
    predicts_stars = True

    def learn(self, data: Dataset) -> Arrays:
        return self.from_totals(data.catalogue, data.counts, data.damped_means)

    @staticmethod
    def from_totals(films: Films, counts: Floats, damped_means: Floats) -> Arrays:
        return {
            **pack("genres", films.genre_labels.tf_idf()),
            "fame": np.log((counts + 1) / (counts.max(initial=0) + 1)),
            "film_means": damped_means,
        }

    @cached_property
    def _genres(self) -> sparse.csr_array:
        return unpack("genres", self.arrays)

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        usual = self.arrays["film_means"]
        leniency = average(history.verdicts, (history.stars - usual[history.films])[:, None], 5)
        warmth = (history.stars[:, None] - 3) / 2
        taste = average(history.recency(30), warmth * self._genres[history.films].toarray(), 1)
        likeness = taste @ self._genres[films].T
        fame = self.arrays["fame"][films]
        return side_by_side(history, films, usual[films] + leniency, fame, likeness)

    def evidence(self, history: History, films: Ints) -> Floats:
        return (self._genres[history.films] @ self._genres[films].T).toarray()
