"""For each key, the films that have it and its weight in each."""

from array import array
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from catalog.search.keys import Keys


@dataclass(frozen=True, eq=False)
class Postings:
    keys: Keys
    starts: NDArray[np.uint32]  # key n's entries run from starts[n] to starts[n + 1]
    # Millions of entries share a few thousand weights, so four bytes usually hold a whole entry:
    # (the film's position in the index) × len(weights) + (its weight's position in `weights`).
    entries: NDArray[np.unsignedinteger]
    weights: NDArray[np.float32]

    def under(self, keys: range) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Give the films and weights of a run of keys."""
        entries = self.entries[self.starts[keys.start] : self.starts[keys.stop]].astype(np.int64)
        films = entries // len(self.weights)
        return films, self.weights[entries - films * len(self.weights)]  # quicker than %


class PostingsBuilder:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}  # of the keys, in the order in which they came
        self._keys, self._films, self._weights = array("i"), array("i"), array("f")

    def add(self, film: int, weights: Mapping[str, float]) -> None:
        numbers = self._numbers
        self._keys.fromlist([numbers.setdefault(key, len(numbers)) for key in weights])
        self._films.fromlist([film] * len(weights))
        self._weights.fromlist(list(weights.values()))

    def build(self) -> Postings:
        keys = sorted(self._numbers)
        sorted_numbers = np.argsort([self._numbers[key] for key in keys])
        entry_keys = sorted_numbers[np.asarray(self._keys)]
        order = np.argsort(entry_keys, kind="stable")
        weights = np.unique(self._weights)
        entries = np.asarray(self._films, np.int64) * len(weights)
        entries += weights.searchsorted(self._weights)
        return Postings(
            keys=Keys.of(keys),
            starts=np.cumsum([0, *np.bincount(entry_keys).tolist()], dtype=np.uint32),
            entries=entries.astype(np.min_scalar_type(entries.max(initial=0)))[order],
            weights=weights,
        )
