from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from pydantic import PositiveInt

from recommender.engine.arrays import Arrays, Floats, Ints, pack, strongest
from recommender.engine.dataset import Dataset
from recommender.engine.history import History, average
from recommender.engine.numerics.sparse_rows import SparseRows
from recommender.engine.signals.base import RISING, Signal

SPARSE_FIELDS = {"words": 2, "directors": 1, "cast": 1}  # with their weight as evidence
FIELDS = SPARSE_FIELDS | {"genres": 0.2}


@dataclass(frozen=True, kw_only=True)
class Content(Signal):
    """Content-based filtering: Σ weight × TF-IDF cosine over the viewer's films, for each field."""

    label = "Story, genres and people"
    columns = {
        f"{field}{view}": RISING for field in FIELDS for view in ("", "_just_now", "_verdict")
    }

    words_per_film: PositiveInt = 30
    title_words: bool = True  # They hint at how good a film is, but make no two films alike.

    def learn(self, data: Dataset) -> Arrays:
        films = data.catalogue
        words = films.words if self.title_words else films.story_words
        return {
            **pack("words", strongest(words, self.words_per_film)),
            **pack("directors", films.director_labels.tf_idf()),
            **pack("cast", films.cast_labels.tf_idf()),
            "genres": films.genre_labels.tf_idf().toarray(),
            "film_means": data.damped_means,
        }

    @cached_property
    def _fields(self) -> dict[str, SparseRows]:
        return {name: SparseRows(name, self.arrays) for name in SPARSE_FIELDS}

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        views = history.remembered(self, self._views)
        weights = views.reshape(len(views) * history.versions, -1)
        totals = np.array([weights @ each for each in self._similarities(history, films)])
        totals = totals.reshape(len(FIELDS), len(views), history.versions, -1)
        totals[:, 2] /= totals[:, 3] + 1  # from a sum of residuals to a shrunk mean
        return totals[:, :3].reshape(len(self.columns), history.versions, -1).transpose(1, 2, 0)

    def score_all(self, history: History, column: str, catalogue_size: int) -> Floats:
        if (field := self._fields.get(column)) is None:
            return super().score_all(history, column, catalogue_size)
        profile = field.sums(history.films, history.remembered(self, self._views)[0].T)
        terms = np.flatnonzero((profile != 0).any(axis=1))
        return field.transposed.sums(terms, profile[terms]).T

    def evidence(self, history: History, films: Ints) -> Floats:
        weighted = zip(FIELDS.values(), self._similarities(history, films), strict=True)
        return reduce(np.add, (weight * similarity for weight, similarity in weighted))

    def _views(self, history: History) -> Floats:
        """Four weightings of the viewer's films, each versions × films.

        They are for likes, likes just now, residuals, and the count of ratings.
        """
        likes = np.array([history.recency(half_life) for half_life in (60, 3)]) * history.liked
        likes /= 1 + likes.sum(axis=2, keepdims=True)
        residual, rated = (
            history.stars - self.arrays["film_means"][history.films],
            history.rated_weights,
        )
        user_bias = average(rated, residual[:, None], shrinkage=3)
        return np.array([*likes, rated * (residual - user_bias), rated])

    def _similarities(self, history: History, films: Ints) -> Iterator[Floats]:
        """For each field, the viewer's films × those asked about."""
        for field in self._fields.values():
            yield field.dots(history.films, films)
        own, asked = (self.arrays["genres"].take(each, axis=0) for each in (history.films, films))
        yield own @ asked.T
