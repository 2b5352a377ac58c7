"""Which films carry which genres, people or tags."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, pack, ratio, unit_rows, unpack


@dataclass(frozen=True)
class Labels:
    matrix: sparse.csr_array  # films × labels, of ones
    # The names in order, as one run of UTF-8: an array of strings pads all to the longest.
    text: Ints
    bounds: Ints

    @classmethod
    def of(cls, lists: Sequence[Sequence[str]], fewest_films: int = 1) -> "Labels":
        counts = Counter(name for names in lists for name in set(names))
        names = sorted(name for name, count in counts.items() if count >= fewest_films)
        column = {name: number for number, name in enumerate(names)}
        rows = [sorted({column[name] for name in own if name in column}) for own in lists]
        indices = np.fromiter((number for row in rows for number in row), np.int32)
        starts = np.cumsum([0, *map(len, rows)])
        ones = np.ones(len(indices), np.float32)
        encoded = [name.encode() for name in names]
        return cls(
            sparse.csr_array((ones, indices, starts), (len(rows), len(names))),
            np.frombuffer(b"".join(encoded), np.uint8),
            np.cumsum([0, *map(len, encoded)]),
        )

    def pack(self, kind: str) -> Arrays:
        return {**pack(kind, self.matrix), f"{kind}.text": self.text, f"{kind}.bounds": self.bounds}

    @classmethod
    def unpack(cls, kind: str, arrays: Arrays) -> "Labels":
        return cls(unpack(kind, arrays), arrays[f"{kind}.text"], arrays[f"{kind}.bounds"])

    def name(self, label: int) -> str:
        return self.text[self.bounds[label] : self.bounds[label + 1]].tobytes().decode()

    @property
    def names(self) -> list[str]:
        return [self.name(label) for label in range(self.matrix.shape[1])]

    def find(self, names: Collection[str]) -> list[int]:
        """The labels of those names that any film carries."""
        labels = range(self.matrix.shape[1])
        places = ((bisect_left(labels, name, key=self.name), name) for name in names)
        return [at for at, name in places if at in labels and self.name(at) == name]

    def carried_by(self, film: int) -> list[int]:
        starts, labels = self._by_film
        return labels[starts[film] : starts[film + 1]].tolist()

    def shared(self, film: int, other: int) -> set[int]:
        return {*self.carried_by(film)}.intersection(self.carried_by(other))

    def counts(self, labels: Collection[int]) -> Floats:
        """How many of these labels each film carries."""
        counts = np.zeros(self.matrix.shape[0], np.float32)
        for label in labels:
            counts[self._by_label.indices[slice(*self._by_label.indptr[label : label + 2])]] += 1
        return counts

    def overlap(self, labels: Collection[int], size: int) -> Floats:
        """Each film's cosine with one that carries `size` labels, these among them."""
        return ratio(self.counts(labels), np.sqrt(self.totals * size))

    @cached_property
    def totals(self) -> Floats:
        """How many labels each film carries."""
        return np.diff(self.matrix.indptr).astype(np.float32)

    @cached_property
    def frequencies(self) -> Ints:
        """How many films carry each label."""
        return np.bincount(self.matrix.indices, minlength=self.matrix.shape[1])

    @cached_property
    def together(self) -> Floats:
        """Labels × labels: how many films carry both. Only for a kind that has few."""
        return (self.matrix.T @ self.matrix).toarray()

    def tf_idf(self) -> sparse.csr_array:
        idf = 1 + np.log(self.matrix.shape[0] / self.matrix.sum(axis=0))
        return unit_rows(sparse.csr_array(self.matrix.multiply(idf[None, :])))

    @cached_property
    def _by_film(self) -> tuple[memoryview, memoryview]:
        """A few items come out of these much faster than out of arrays."""
        return self.matrix.indptr.data, self.matrix.indices.data

    @cached_property
    def _by_label(self) -> sparse.csc_array:
        return self.matrix.tocsc()
