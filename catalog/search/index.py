"""An inverted index over some films, held as plain arrays."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from catalog.search.postings import Postings, PostingsBuilder
from catalog.search.terms import FIELDS, term_weights, title_weights

FILM_FIELDS = ("pk", "revision", *FIELDS)


@dataclass(frozen=True, eq=False)
class Index:
    ids: NDArray[np.int64]
    revisions: NDArray[np.int64]  # of each film, as it was when indexed
    terms: Postings
    titles: Postings  # whole titles

    @classmethod
    def build(cls, films: Iterable[Mapping[str, Any]]) -> Self:
        """Index films given as dictionaries of FILM_FIELDS."""
        stamps, terms, titles = [], PostingsBuilder(), PostingsBuilder()
        for position, film in enumerate(films):
            stamps.append((film["pk"], film["revision"]))
            terms.add(position, term_weights(film))
            titles.add(position, title_weights(film))
        ids, revisions = np.array(stamps, dtype=np.int64).reshape(-1, 2).T
        return cls(ids, revisions, terms.build(), titles.build())
