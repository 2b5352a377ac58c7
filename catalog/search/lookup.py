"""Looks a query up in the index. Every result is an array with one value per shelf row."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from catalog.search.index import Index, Postings
from catalog.search.storage import segments
from catalog.search.terms import STOP_WORDS, pairs, stem
from catalog.shelf import Shelf

Scores = NDArray[np.float32]

GUESSED = 0.7  # the worth of a completed or corrected word, beside one typed in full
SHORTEST_COMPLETED = 2
SHORTEST_CORRECTED = 4
TWO_TYPOS_FROM = 8  # letters


class Lookup:
    def __init__(self, shelf: Shelf) -> None:
        self.size = len(shelf)
        self.segments = segments(shelf)

    def titled(self, key: str) -> Scores:
        """Give 2 where this is the main title, and 1 where it is another."""
        return self._gather(_titles, lambda titles: [titles.exactly(key)], plus=1)

    def titles_starting(self, key: str) -> NDArray[np.bool_]:
        return self._gather(_titles, lambda titles: [titles.starting(key)], plus=1) > 0

    def titles_near(self, key: str) -> NDArray[np.bool_]:
        return self._gather(_titles, lambda titles: _closest(titles, key), plus=1) > 0

    def knows(self, word: str) -> bool:
        return bool(self._term(stem(word)).any())

    def tf_idf(self, words: Sequence[str], unfinished: bool) -> Scores:
        """Sum weight × IDF over the words, scaled down steeply for films that lack some."""
        total, covered = np.zeros((2, self.size), dtype=np.float32)
        wanted = 0.0
        telling = [word for word in words if word not in STOP_WORDS] or words
        for word in dict.fromkeys(telling):
            weights = self._word(word, unfinished and word == words[-1])
            idf = self._idf(weights)
            total += idf * weights
            covered += idf * (weights > 0)
            wanted += idf
        for last, pair in enumerate(pairs(words), 2):
            weights = self._begun(pair) if unfinished and last == len(words) else self._term(pair)
            total += self._idf(weights) * weights
        return total * (covered / wanted) ** 3 if wanted else total

    def _word(self, word: str, unfinished: bool) -> Scores:
        """Take a word as typed; failing that, as the start of one; failing that, as a typo."""
        term = stem(word)
        weights = self._term(term)
        if len(word) >= SHORTEST_COMPLETED and (unfinished or not weights.any()):
            weights = np.maximum(weights, GUESSED * self._begun(word))
        if len(word) >= SHORTEST_CORRECTED and not weights.any() and not word.isdigit():
            weights = GUESSED * self._gather(_terms, lambda terms: _closest(terms, term))
        return weights

    def _term(self, term: str) -> Scores:
        return self._gather(_terms, lambda terms: [terms.exactly(term)])

    def _begun(self, start: str) -> Scores:
        return self._gather(_terms, lambda terms: [terms.starting(start)])

    def _idf(self, weights: Scores) -> float:
        found = np.count_nonzero(weights)
        return math.log(1 + self.size / found) if found else 0.0

    def _gather(
        self,
        part: Callable[[Index], Postings],
        find: Callable[[Postings], Iterable[slice]],
        plus: float = 0,
    ) -> Scores:
        """Give each film its greatest weight among the entries found."""
        scores = np.zeros(self.size + 1, dtype=np.float32)  # the spare one takes row -1
        for segment in self.segments:
            postings = part(segment.index)
            for entries in find(postings):
                rows = segment.rows[postings.films[entries]]
                np.maximum.at(scores, rows, postings.weights[entries] + plus)
        return scores[:-1]


def _terms(index: Index) -> Postings:
    return index.terms


def _titles(index: Index) -> Postings:
    return index.titles


def _closest(postings: Postings, key: str) -> list[slice]:
    found = postings.near(key, typos=2 if len(key) >= TWO_TYPOS_FROM else 1)
    fewest = min((typos for _, typos in found), default=0)
    return [entries for entries, typos in found if typos == fewest]
