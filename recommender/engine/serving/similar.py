"""Item-to-item similarity: which films are like which, whoever is asking."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, best, ratio
from recommender.engine.data.scale import HIGHEST
from recommender.engine.history import History
from recommender.engine.serving.candidates import DEPTH, Retrieval
from recommender.engine.serving.ranker import Ranker

POPULARITY_DISCOUNT = 0.5  # the share taken off of what a film would score for anyone at all
GENRE_WEIGHT = 2.0  # in log-odds, for having the very same genres
ANCHORS_CONSIDERED = 30
OLD_ANCHOR = 0.2  # what a like counts for as an anchor, however old it is
REDUNDANCY = 0.8  # the share of its merit that a film loses to an anchor just like it
KEPT_BYTES = 16_000_000  # of cached scores, in each process


class SimilarityCache:
    """What has been worked out so far for one synthetic viewer.

    Requests share it with no lock, since two that race write the same values.
    """

    def __init__(self, catalogue_size: int) -> None:
        self._scores = np.full(catalogue_size, np.nan, np.float32)
        self._retrieval: Retrieval | None = None

    def retrieval(self, ranker: Ranker) -> Retrieval:
        if self._retrieval is None:
            self._retrieval = ranker.retrieval
        return self._retrieval

    def scores(self, ranker: Ranker, films: Ints) -> Floats:
        if len(new := films[np.isnan(self._scores[films])]):
            self._scores[new] = ranker.scores(new)
        return self._scores[films]


# Gives the cache for the synthetic viewer who loves these films.
Caches = Callable[[tuple[int, ...]], SimilarityCache]


def new_caches(catalogue_size: int) -> Caches:
    """For one model. The same few films head a viewer's rows on visit after visit."""
    room = max(2, KEPT_BYTES // (8 * catalogue_size + 50 * DEPTH))  # two rows, and the top films
    return lru_cache(room)(lambda films: SimilarityCache(catalogue_size))


class Similarity:
    """Scores films for an synthetic viewer who loves the given ones and has seen nothing else."""

    def __init__(self, ranker: Ranker, films: Ints, caches: Caches) -> None:
        self._fan, self._of_fan = replace(ranker, history=_loving(films)), caches(tuple(films))
        self._nobody, self._of_nobody = replace(ranker, history=History.empty()), caches(())
        self.retrieval = self._of_fan.retrieval(self._fan)
        genres = ranker.metadata.genres
        theirs = {genre for film in films for genre in genres.carried_by(film)}
        self.shared_genres = genres.overlap(theirs, len(theirs))

    def scores(self, films: Ints) -> Floats:
        for_anyone = self._of_nobody.scores(self._nobody, films)
        lift = self._of_fan.scores(self._fan, films) - POPULARITY_DISCOUNT * for_anyone
        return lift + GENRE_WEIGHT * self.shared_genres[films]


def anchors(ranker: Ranker, count: int, eligible: Mask) -> Ints:
    """Liked films to head "Because you liked" rows: recent, loved and unlike each other."""
    history = ranker.history
    # The offsets keep each factor above zero for any liked film.
    popularity, love = np.log(ranker.metadata.counts[history.films] + 2), history.stars - 3
    liked = history.liked & eligible
    merit = liked * (OLD_ANCHOR + history.recency(half_life=8)[0]) * love * popularity
    candidates = best(merit, min(ANCHORS_CONSIDERED, int(liked.sum())))
    films, merit = history.films[candidates], merit[candidates]
    links = ranker.ensemble.evidence(_loving(films), films).clip(min=0)
    np.fill_diagonal(links, 0)
    links = ratio(links, links.max(initial=0))
    chosen: list[int] = []
    for _ in range(min(count, len(films))):
        chosen.append(int(merit.argmax()))
        merit *= 1 - REDUNDANCY * links[chosen[-1]]
        merit[chosen] = -1
    return films[chosen]


def _loving(films: Ints) -> History:
    return History.of(films, np.full(len(films), HIGHEST), np.full(len(films), np.nan))
