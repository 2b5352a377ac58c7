"""Which films are like which, whoever is asking."""

from dataclasses import replace

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, best, ratio
from recommender.engine.history import History
from recommender.engine.ranker import Ranker
from recommender.engine.scale import HIGHEST

FAME_DISCOUNT = 0.5  # the share taken off of what a film would score for anyone at all
GENRE_WEIGHT = 2.0
ANCHORS_CONSIDERED = 30


class Likeness:
    """Scores films for an imaginary viewer who loves the given ones and has seen nothing else."""

    def __init__(self, ranker: Ranker, films: Ints) -> None:
        self.fan, self._nobody = (
            replace(ranker, history=_loving(own)) for own in (films, films[:0])
        )
        facts = ranker.facts
        genres = tuple({genre for film in films for genre in facts.labels("genres", film)})
        self.shared_genres = ratio(
            facts.label_counts("genres", genres),
            np.sqrt(facts.label_totals("genres") * len(genres)),
        )

    def scores(self, films: Ints) -> Floats:
        lift = self.fan.scores(films) - FAME_DISCOUNT * self._nobody.scores(films)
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
