from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, pack, strongest, unpack
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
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
        fields = [strongest(films.words, self.words_per_film)]
        fields += [labels.tf_idf() for labels in (films.director_labels, films.cast_labels)]
        return {
            # A row for each field and film, and each field in columns of its own.
            **pack("terms", sparse.csr_array(sparse.block_diag(fields))),
            "genres": films.genre_labels.tf_idf().toarray(),
            "usual": data.usual_stars,
        }

    @cached_property
    def _terms(self) -> sparse.csr_array:
        return unpack("terms", self.arrays)

    @cached_property
    def _fields(self) -> dict[str, sparse.csr_array]:
        size = len(self.arrays["genres"])
        return {
            name: self._terms[n * size : (n + 1) * size] for n, name in enumerate(SPARSE_FIELDS)
        }

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        surprise = history.stars - self.arrays["usual"][history.films]
        judged = history.verdicts
        leniency = (judged @ surprise / (judged.sum(axis=1) + 3))[:, None]
        views = [_liking(history, 60), _liking(history, 3), judged * (surprise - leniency), judged]
        totals = np.vstack(views) @ self._likeness(history, films)
        ever, now, verdict, weight = np.split(totals, len(views), axis=1)
        columns = np.stack([ever, now, verdict / (weight + 1)], axis=1)
        return columns.reshape(len(self.columns), history.versions, len(films)).transpose(1, 2, 0)

    def sweep(self, history: History, column: str, catalogue_size: int) -> Floats:
        if (field := self._fields.get(column)) is None:
            return super().sweep(history, column, catalogue_size)
        return (field @ (_liking(history, 60) @ field[history.films]).T).T

    def evidence(self, history: History, films: Ints) -> Floats:
        return np.average(self._likeness(history, films), axis=0, weights=list(FIELDS.values()))

    def _likeness(self, history: History, films: Ints) -> Floats:
        """Fields × the viewer's films × those asked about."""
        genres = self.arrays["genres"]
        firsts = np.arange(len(SPARSE_FIELDS))[:, None] * len(genres)
        own = history.remembered(self, lambda: self._profile(history, firsts))
        shared = (self._terms[(firsts + films).ravel()] @ own).toarray()
        shared = shared.reshape(len(SPARSE_FIELDS), len(films), len(history)).swapaxes(1, 2)
        return np.concatenate([shared, [genres[history.films] @ genres[films].T]])

    def _profile(self, history: History, firsts: Ints) -> sparse.csr_array:
        """Terms × the viewer's films, with the fields of each film merged."""
        rows = self._terms[(firsts + history.films).T.ravel()]
        merged = rows.data, rows.indices, rows.indptr[:: len(firsts)].copy()
        return sparse.csr_array(merged, (len(history), rows.shape[1])).T.tocsr()


def _liking(history: History, half_life: float) -> Floats:
    weights = history.recency(half_life) * history.liked
    return weights / (1 + weights.sum(axis=1, keepdims=True))
