from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Arrays, Floats, Ints, pack, unpack, unpacked
from recommender.engine.data.films import Films
from recommender.engine.dataset import Dataset
from recommender.engine.history import History, average
from recommender.engine.numerics.baseline import history_baseline
from recommender.engine.signals.base import RISING, Signal, side_by_side


@dataclass(frozen=True, kw_only=True)
class Basics(Signal):
    """Baseline estimates and a genre profile, which need no training.

    stars = film's mean + user bias; genres = the film's TF-IDF · the viewer's weighted mean of it.
    """

    label = "Popularity and genres"
    columns = {"stars": RISING, "fame": RISING, "genres": RISING}
    predicts_stars = True

    _genres = unpacked("genres", unpack)

    def learn(self, data: Dataset) -> Arrays:
        return self.from_totals(data.catalogue, data.counts, data.damped_means)

    @staticmethod
    def from_totals(films: Films, counts: Floats, damped_means: Floats) -> Arrays:
        return {
            **pack("genres", films.genre_labels.tf_idf()),
            "popularity": np.log((counts + 1) / (counts.max(initial=0) + 1)),
            "film_means": damped_means,
        }

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        film_means = self.arrays["film_means"]
        user_bias, _ = history_baseline(history, film_means)
        centred = (history.stars[:, None] - 3) / 2  # 1 to 5 stars, as -1 to 1
        genres = centred * self._genres[history.films].toarray()
        taste = average(history.recency(half_life=30), genres, shrinkage=1)
        similarity = taste @ self._genres[films].T
        popularity = self.arrays["popularity"][films]
        return side_by_side(history, films, film_means[films] + user_bias, popularity, similarity)

    def evidence(self, history: History, films: Ints) -> Floats:
        return (self._genres[history.films] @ self._genres[films].T).toarray()
