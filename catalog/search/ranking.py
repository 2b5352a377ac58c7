"""Puts whole-title matches and keyword matches in one order."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from catalog.search.lookup import Lookup, Scores
from catalog.snapshot import CatalogueSnapshot, catalogue_snapshot
from catalog.text.words import squash, words

LONGEST_QUERY = 300  # characters, as long as any title; the rest is ignored
MOST_WORDS = 16
WITH_YEAR = re.compile(r"(?P<title>.+?)[\s,(]+(?P<year>(?:18|19|20)\d\d)\)?")

# Relevance runs between these, from the least rated film to the most. An exact title has 1.
TITLE_BEGUN = (0.85, 0.99)
TITLE_MISTYPED = (0.82, 0.95)
TITLE_PERHAPS_MISTYPED = (0.2, 0.9)  # the query makes sense as it stands: "hat", or "heat"?
BEST_KEYWORDS = 0.8
FAME_BOOST = 2.0  # so the most rated film's keywords count three times an unrated one's
WEAKEST = 0.15


@dataclass(frozen=True)
class Matches:
    ids: NDArray[np.int64]
    relevance: NDArray[np.float32]  # 0 to 1, descending
    exact: NDArray[np.bool_]  # the query is the film's title; these come first


def search(
    query: str, limit: int, *, unfinished: bool = False, catalogue: CatalogueSnapshot | None = None
) -> Matches:
    """Find films by title, people, genres, tags and overview."""
    catalogue = catalogue or catalogue_snapshot()
    query = query[:LONGEST_QUERY].strip()
    exactness = relevance = np.zeros(len(catalogue), dtype=np.float32)
    if query and len(catalogue):
        exactness, relevance = _score(catalogue, query, unfinished)
    rows = np.flatnonzero(relevance >= WEAKEST)
    if 0 < limit < len(rows):
        # A common word matches most of the catalogue, too much to sort on three keys.
        rows = rows[relevance[rows] >= np.partition(relevance[rows], -limit)[-limit]]
    order = np.lexsort((-catalogue.rating_counts[rows], -exactness[rows], -relevance[rows]))
    rows = rows[order[:limit]]
    return Matches(catalogue.ids[rows], relevance[rows], exactness[rows] > 0)


def _score(catalogue: CatalogueSnapshot, query: str, unfinished: bool) -> tuple[Scores, Scores]:
    lookup = Lookup(catalogue)
    typed, key = words(query)[:MOST_WORDS], squash(query)
    fame = np.log1p(catalogue.rating_counts) / np.log(2 + catalogue.rating_counts.max())

    keywords = lookup.tf_idf(typed, unfinished) * (1 + FAME_BOOST * fame)
    # The root keeps a mention in a long overview from vanishing beside a hit in a short title.
    relevance = BEST_KEYWORDS * np.sqrt(keywords / (keywords.max() or 1))

    def lift(films: NDArray[np.bool_], band: tuple[float, float]) -> None:
        relevance[films] = np.maximum(relevance[films], np.interp(fame[films], (0, 1), band))

    exactness = lookup.titled(key)
    if not exactness.any() and (dated := WITH_YEAR.fullmatch(query)):
        titled = lookup.titled(squash(dated["title"]))
        exactness = titled * (catalogue.years == int(dated["year"]))
        lift(titled > 0, TITLE_MISTYPED)
    if not exactness.any() and len(key) > 1:
        makes_sense = all(lookup.knows(word) for word in typed)
        lift(lookup.titles_near(key), TITLE_PERHAPS_MISTYPED if makes_sense else TITLE_MISTYPED)
    if unfinished:
        lift(lookup.titles_starting(key), TITLE_BEGUN)
    relevance[exactness > 0] = 1
    return exactness, relevance.astype(np.float32)
