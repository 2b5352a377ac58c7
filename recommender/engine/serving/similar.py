"""Which films are like which, whoever is asking."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, best, ratio
from recommender.engine.data.scale import HIGHEST
from recommender.engine.history import History
from recommender.engine.serving.candidates import DEPTH, Scouting
from recommender.engine.serving.ranker import Ranker

FAME_DISCOUNT = 0.5  # the share taken off of what a film would score for anyone at all
GENRE_WEIGHT = 2.0
ANCHORS_CONSIDERED = 30
KEPT_BYTES = 16_000_000  # of findings, in each process


class Findings:
    """What has been worked out so far for one imaginary viewer.

    Requests share it with no lock, since two that race write the same values.
    """

    def __init__(self, catalogue_size: int) -> None:
        self._scores = np.full(catalogue_size, np.nan, np.float32)
        self._scouting: Scouting | None = None

    def scouting(self, ranker: Ranker) -> Scouting:
        if self._scouting is None:
            self._scouting = ranker.scouting.pared()
        return self._scouting

    def scores(self, ranker: Ranker, films: Ints) -> Floats:
        if len(new := films[np.isnan(self._scores[films])]):
            self._scores[new] = ranker.scores(new)
        return self._scores[films]


# Gives the findings for the imaginary viewer who loves these films.
Memory: TypeAlias = Callable[[tuple[int, ...]], Findings]


def new_memory(catalogue_size: int) -> Memory:
    """For one model. The same few films head a viewer's rows on visit after visit."""
    room = max(2, KEPT_BYTES // (8 * catalogue_size + 50 * DEPTH))  # two rows, and the leaders
    return lru_cache(room)(lambda films: Findings(catalogue_size))


class Likeness:
    """Scores films for an imaginary viewer who loves the given ones and has seen nothing else."""

    def __init__(self, ranker: Ranker, films: Ints, memory: Memory) -> None:
        self._fan, self._of_fan = replace(ranker, history=_loving(films)), memory(tuple(films))
        self._nobody, self._of_nobody = replace(ranker, history=History.empty()), memory(())
        genres = ranker.metadata.genres
        theirs = {genre for film in films for genre in genres.carried_by(film)}
        self.shared_genres = genres.overlap(theirs, len(theirs))

    @property
    def scouting(self) -> Scouting:
        return self._of_fan.scouting(self._fan)

    def scores(self, films: Ints) -> Floats:
        for_anyone = self._of_nobody.scores(self._nobody, films)
        lift = self._of_fan.scores(self._fan, films) - FAME_DISCOUNT * for_anyone
        return lift + GENRE_WEIGHT * self.shared_genres[films]


def anchors(ranker: Ranker, count: int, eligible: Mask) -> Ints:
    """Liked films to head "Because you liked" rows: recent, loved and unlike each other."""
    history = ranker.history
    fame = np.log(ranker.metadata.counts[history.films] + 2)
    liked = history.liked & eligible
    merit = liked * (0.2 + history.recency(8)[0]) * (history.stars - 3) * fame
    candidates = best(merit, min(ANCHORS_CONSIDERED, int(liked.sum())))
    films, merit = history.films[candidates], merit[candidates]
    links = ranker.ensemble.evidence(_loving(films), films).clip(min=0)
    np.fill_diagonal(links, 0)
    links = ratio(links, links.max(initial=0))
    chosen: list[int] = []
    for _ in range(min(count, len(films))):
        chosen.append(int(merit.argmax()))
        merit *= 1 - 0.8 * links[chosen[-1]]
        merit[chosen] = -1
    return films[chosen]


def _loving(films: Ints) -> History:
    return History.of(films, np.full(len(films), HIGHEST), np.full(len(films), np.nan))
