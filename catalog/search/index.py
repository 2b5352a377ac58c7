"""An inverted index over some films, held as plain arrays."""

from __future__ import annotations

import json
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from catalog.search.terms import FIELDS, term_weights, title_keys

FILM_FIELDS = ("pk", "revision", *FIELDS)
LAST_CHARACTER = chr(0x10FFFF)


@dataclass(frozen=True, eq=False)
class Postings:
    """Sorted keys, each with the films that have it and its weight in each."""

    keys: list[str]
    starts: NDArray[np.int64]  # key n's entries run from starts[n] to starts[n + 1]
    films: NDArray[np.int32]  # positions in the index's ids
    weights: NDArray[np.float32]

    def exactly(self, key: str) -> slice:
        first = bisect_left(self.keys, key)
        return self._entries(first, first + (self.keys[first : first + 1] == [key]))

    def starting(self, prefix: str) -> slice:
        last = bisect_left(self.keys, prefix + LAST_CHARACTER)
        return self._entries(bisect_left(self.keys, prefix), last)

    def near(self, key: str, typos: int) -> list[tuple[slice, int]]:
        """Find keys within so many typos. Two swapped letters count as one."""
        lengths = range(len(key) - typos, len(key) + typos + 1)
        keys = [other for length in lengths for other in self._by_length.get(length, ())]
        found = process.extract(key, keys, scorer=OSA.distance, score_cutoff=typos, limit=200)
        return [(self.exactly(other), distance) for other, distance, _ in found]

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        groups: dict[int, list[str]] = {}
        for key in self.keys:
            if not key.startswith("_"):  # pairs of words are only ever matched exactly
                groups.setdefault(len(key), []).append(key)
        return groups

    def _entries(self, first: int, last: int) -> slice:
        return slice(self.starts[first], self.starts[last])

    def to_arrays(self, prefix: str) -> dict[str, Any]:
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays["keys"] = np.frombuffer(json.dumps(self.keys).encode(), np.uint8)
        return {f"{prefix}_{name}": values for name, values in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], prefix: str) -> Postings:
        keys, *rest = (arrays[f"{prefix}_{field.name}"] for field in fields(cls))
        return cls(json.loads(keys.tobytes()), *rest)


class PostingsBuilder:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.keys, self.films, self.weights = array("i"), array("i"), array("f")

    def add(self, film: int, weights: Mapping[str, float]) -> None:
        self.keys.extend([self.numbers.setdefault(key, len(self.numbers)) for key in weights])
        self.films.extend([film] * len(weights))
        self.weights.extend(weights.values())

    def build(self) -> Postings:
        keys = sorted(self.numbers)
        places = np.argsort([self.numbers[key] for key in keys])[np.asarray(self.keys)]
        order = np.argsort(places, kind="stable")
        starts = np.searchsorted(places[order], np.arange(len(keys) + 1))
        return Postings(
            keys, starts, np.asarray(self.films)[order], np.asarray(self.weights)[order]
        )


@dataclass(frozen=True, eq=False)
class Index:
    ids: NDArray[np.int64]
    revisions: NDArray[np.int64]  # of each film, as it was when indexed
    terms: Postings
    titles: Postings  # whole titles; the weight is 1 for a main title and 0 for any other

    @classmethod
    def build(cls, films: Iterable[Mapping[str, Any]]) -> Index:
        """Index films given as dictionaries of FILM_FIELDS."""
        stamps, terms, titles = [], PostingsBuilder(), PostingsBuilder()
        for position, film in enumerate(films):
            stamps.append((film["pk"], film["revision"]))
            terms.add(position, term_weights(film))
            titles.add(position, title_keys(film))
        ids, revisions = np.array(stamps, dtype=np.int64).reshape(-1, 2).T
        return cls(ids, revisions, terms.build(), titles.build())

    def save(self, file: IO[bytes]) -> None:
        arrays = self.terms.to_arrays("terms") | self.titles.to_arrays("titles")
        np.savez(file, ids=self.ids, revisions=self.revisions, **arrays)

    @classmethod
    def load(cls, file: IO[bytes]) -> Index:
        with np.load(file, allow_pickle=False) as arrays:
            postings = (Postings.from_arrays(arrays, name) for name in ("terms", "titles"))
            return cls(arrays["ids"], arrays["revisions"], *postings)
