"""Which films are like which, whoever is asking."""

from dataclasses import replace

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, best, ratio
from recommender.engine.history import History
from recommender.engine.scale import HIGHEST
from recommender.engine.serving.ranker import Ranker

FAME_DISCOUNT = 0.5  # the share taken off of what a film would score for anyone at all
GENRE_WEIGHT = 2.0
ANCHORS_CONSIDERED = 30


class ForAnyone:
    """What films score for someone with no history. A model works each out once, when asked."""

    def __init__(self, catalogue_size: int) -> None:
        self._scores = np.full(catalogue_size, np.nan, np.float32)

    def scores(self, ranker: Ranker, films: Ints) -> Floats:
        # Threads need no lock: two that race write the same values.
        if len(new := films[np.isnan(self._scores[films])]):
            self._scores[new] = replace(ranker, history=History.empty()).scores(new)
        return self._scores[films]


class Likeness:
    """Scores films for an imaginary viewer who loves the given ones and has seen nothing else."""

    def __init__(self, ranker: Ranker, films: Ints, for_anyone: ForAnyone) -> None:
        self.fan, self._for_anyone = replace(ranker, history=_loving(films)), for_anyone
        genres = ranker.facts.genres
        theirs = {genre for film in films for genre in genres.carried_by(film)}
        self.shared_genres = genres.overlap(theirs, len(theirs))

    def scores(self, films: Ints) -> Floats:
        lift = self.fan.scores(films) - FAME_DISCOUNT * self._for_anyone.scores(self.fan, films)
        return lift + GENRE_WEIGHT * self.shared_genres[films]


def anchors(ranker: Ranker, count: int, eligible: Mask) -> Ints:
    """Liked films to head "Because you liked" rows: recent, loved and unlike each other."""
    history = ranker.history
    fame = np.log(ranker.facts.counts[history.films] + 2)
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
