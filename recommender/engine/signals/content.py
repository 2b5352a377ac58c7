from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from recommender.engine.arrays import Arrays, Floats, Ints, pack, strongest
from recommender.engine.dataset import Dataset
from recommender.engine.history import History, average
from recommender.engine.numerics.sparse_rows import SparseRows
from recommender.engine.signals.base import RISING, Signal

SPARSE_FIELDS = {"words": 2, "directors": 1, "cast": 1}  # with their weight as evidence
FIELDS = SPARSE_FIELDS | {"genres": 0.2}


@dataclass(frozen=True, kw_only=True)
class Content(Signal):
    """TF-IDF likeness to the viewer's films, field by field. It needs no one else's ratings."""

    label = "Story, genres and people"
    columns = {
        f"{field}{view}": RISING for field in FIELDS for view in ("", "_just_now", "_verdict")
    }

    words_per_film: int = 30

    def learn(self, data: Dataset) -> Arrays:
        films = data.catalogue
        return {
            **pack("words", strongest(films.words, self.words_per_film)),
            **pack("directors", films.director_labels.tf_idf()),
            **pack("cast", films.cast_labels.tf_idf()),
            "genres": films.genre_labels.tf_idf().toarray(),
            "film_means": data.damped_means,
        }

    @cached_property
    def _fields(self) -> dict[str, SparseRows]:
        return {name: SparseRows.unpack(name, self.arrays) for name in SPARSE_FIELDS}

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        views = history.remembered(self, self._views)
        weights = views.reshape(len(views) * history.versions, -1)
        totals = np.array([weights @ likeness for likeness in self._likenesses(history, films)])
        totals = totals.reshape(len(FIELDS), len(views), history.versions, -1)
        totals[:, 2] /= totals[:, 3] + 1  # from a sum of verdicts to a cautious mean
        return totals[:, :3].reshape(len(self.columns), history.versions, -1).transpose(1, 2, 0)

    def sweep(self, history: History, column: str, catalogue_size: int) -> Floats:
        if (field := self._fields.get(column)) is None:
            return super().sweep(history, column, catalogue_size)
        profile = field.sums(history.films, history.remembered(self, self._views)[0].T)
        terms = np.flatnonzero((profile != 0).any(axis=1))
        return field.transposed.sums(terms, profile[terms]).T

    def evidence(self, history: History, films: Ints) -> Floats:
        weighted = zip(FIELDS.values(), self._likenesses(history, films), strict=True)
        return reduce(np.add, (weight * likeness for weight, likeness in weighted))

    def _views(self, history: History) -> Floats:
        """Four weightings of the viewer's films, each versions × films.

        They are for likes, likes just now, verdicts above the usual, and the count of verdicts.
        """
        likes = np.array([history.recency(60), history.recency(3)]) * history.liked
        likes /= 1 + likes.sum(axis=2, keepdims=True)
        surprise, judged = (
            history.stars - self.arrays["film_means"][history.films],
            history.verdicts,
        )
        leniency = average(judged, surprise[:, None], 3)
        return np.array([*likes, judged * (surprise - leniency), judged])

    def _likenesses(self, history: History, films: Ints) -> Iterator[Floats]:
        """For each field, the viewer's films × those asked about."""
        for field in self._fields.values():
            yield field.dots(history.films, films)
        own, asked = (self.arrays["genres"].take(each, axis=0) for each in (history.films, films))
        yield own @ asked.T
