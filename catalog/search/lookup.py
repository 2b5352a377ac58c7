"""Looks a query up in the index. Every result is an array with one value per snapshot row."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from catalog.search.index import Index
from catalog.search.keys import Keys
from catalog.search.postings import Postings
from catalog.search.storage import segments
from catalog.search.terms import STOP_WORDS, pairs, stem
from catalog.snapshot import CatalogueSnapshot

Scores = NDArray[np.float32]

GUESSED = 0.7  # the worth of a completed or corrected word, beside one typed in full
SHORTEST_COMPLETED = 2
SHORTEST_CORRECTED = 4
TWO_TYPOS_FROM = 8  # letters


class Lookup:
    def __init__(self, catalogue: CatalogueSnapshot) -> None:
        self.size = len(catalogue)
        self.segments = segments(catalogue)

    def titled(self, key: str) -> Scores:
        """Give MAIN_TITLE or OTHER_TITLE for the films that have this title."""
        return self._gather(_titles, lambda keys: [keys.exactly(key)])

    def titles_starting(self, key: str) -> NDArray[np.bool_]:
        return self._gather(_titles, lambda keys: [keys.starting(key)]) > 0

    def titles_near(self, key: str) -> NDArray[np.bool_]:
        return self._gather(_titles, lambda keys: keys.nearest(key, _most_typos(key))) > 0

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
            weights = GUESSED * self._mistyped(term)
        return weights

    def _term(self, term: str) -> Scores:
        return self._gather(_terms, lambda keys: [keys.exactly(term)])

    def _begun(self, start: str) -> Scores:
        return self._gather(_terms, lambda keys: [keys.starting(start)])

    def _mistyped(self, term: str) -> Scores:
        return self._gather(_terms, lambda keys: keys.nearest(term, _most_typos(term)))

    def _idf(self, weights: Scores) -> float:
        found = np.count_nonzero(weights)
        return math.log(1 + self.size / found) if found else 0.0

    def _gather(
        self, part: Callable[[Index], Postings], find: Callable[[Keys], Iterable[range]]
    ) -> Scores:
        """Give each film its greatest weight under the keys found."""
        scores = np.zeros(self.size + 1, dtype=np.float32)  # the spare one takes row -1
        for segment in self.segments:
            postings = part(segment.index)
            for keys in filter(None, find(postings.keys)):
                films, weights = postings.under(keys)
                np.maximum.at(scores, segment.rows[films], weights)
        return scores[:-1]


def _terms(index: Index) -> Postings:
    return index.terms


def _titles(index: Index) -> Postings:
    return index.titles


def _most_typos(key: str) -> int:
    return 2 if len(key) >= TWO_TYPOS_FROM else 1
