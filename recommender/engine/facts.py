"""What serving needs to know of the catalogue, beside the signals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, Mask, best, pack, unpack
from recommender.engine.dataset import Dataset
from recommender.engine.films import Films

WELL_KNOWN_SHARE = 0.15  # of the rated films
ACCLAIMED_STARS = 3.75
YARDSTICK_FILMS, YARDSTICK_STRIDE = 24, 10


@dataclass(frozen=True)
class Facts:
    arrays: Arrays

    @classmethod
    def of(cls, data: Dataset) -> "Facts":
        return cls.from_totals(data.catalogue, data.counts, data.usual_stars)

    @classmethod
    def from_totals(cls, films: Films, counts: Floats, usual_stars: Floats) -> "Facts":
        arrays = {
            "ids": films.ids,
            "counts": counts,
            "usual_stars": usual_stars,
            "first_parts": films.first_parts,
        }
        for kind, labels in {
            "genres": films.genre_labels,
            "directors": films.director_labels,
            "cast": films.cast_labels,
        }.items():
            arrays |= {**pack(kind, labels.matrix), f"{kind}.names": np.array(labels.names, str)}
        return cls(arrays)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def ids(self) -> Ints:
        return self.arrays["ids"]

    @property
    def counts(self) -> Floats:
        return self.arrays["counts"]

    @property
    def usual_stars(self) -> Floats:
        return self.arrays["usual_stars"]

    @property
    def first_parts(self) -> Ints:
        return self.arrays["first_parts"]

    @cached_property
    def well_known(self) -> Mask:
        rated = self.counts[self.counts > 0]
        return self.counts >= (np.quantile(rated, 1 - WELL_KNOWN_SHARE) if len(rated) else 1)

    @cached_property
    def yardstick(self) -> Ints:
        """A spread of the most rated films, against which all others are scored."""
        famous = best(self.counts, YARDSTICK_FILMS * YARDSTICK_STRIDE)
        return famous[:: max(1, len(famous) // YARDSTICK_FILMS)]

    @cached_property
    def acclaimed(self) -> Mask:
        return self.usual_stars >= ACCLAIMED_STARS

    def rows(self, ids: object) -> Ints:
        """Each id's row, or -1 for a film that is newer than the model."""
        wanted = np.asarray(ids, np.int64)
        if not len(self):
            return np.full(wanted.shape, -1)
        rows = np.minimum(np.searchsorted(self.ids, wanted), len(self) - 1)
        return np.where(self.ids[rows] == wanted, rows, -1)

    def mask(self, ids: object) -> Mask:
        marked = np.zeros(len(self) + 1, bool)
        marked[self.rows(ids)] = True
        return marked[:-1]

    def labels(self, kind: str, row: int) -> list[str]:
        """One film's "genres", or those of its "directors" or "cast" who have other films."""
        start, end = self.arrays[f"{kind}.indptr"][row : row + 2]
        return self.arrays[f"{kind}.names"][self.arrays[f"{kind}.indices"][start:end]].tolist()

    def shared(self, kind: str, row: int, other: int) -> set[str]:
        return {*self.labels(kind, row)} & {*self.labels(kind, other)}

    def label_counts(self, kind: str, names: Sequence[str]) -> Floats:
        """How many of these genres or people each film has."""
        if not names:
            return np.zeros(len(self), np.float32)
        wanted = np.isin(self.arrays[f"{kind}.names"], names).astype(np.float32)
        return self._labels[kind] @ wanted

    def label_totals(self, kind: str) -> Floats:
        return np.diff(self.arrays[f"{kind}.indptr"]).astype(np.float32)

    @cached_property
    def _labels(self) -> dict[str, sparse.csr_array]:
        return {kind: unpack(kind, self.arrays) for kind in ("genres", "directors", "cast")}
