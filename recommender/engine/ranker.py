from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.ensemble import Ensemble
from recommender.engine.history import History
from recommender.engine.scale import NO_VERDICT

ODDS_PER_STAR = 2.0


@dataclass(frozen=True)
class Ranker:
    """Scores for one history, in log-odds against a typical candidate."""

    ensemble: Ensemble
    in_stars: bool  # The recipe has no ordering of its own, so stars stand in for it.
    history: History
    pull: Floats  # each film's bonus from the viewer's chosen genres

    def combine(self, features: Floats) -> Floats:
        scores = self.ensemble.combine(features)
        return (scores - NO_VERDICT) * ODDS_PER_STAR if self.in_stars else scores

    def contributions(self, features: Floats) -> Floats:
        return self.ensemble.contributions(features) * (ODDS_PER_STAR if self.in_stars else 1)

    def features(self, films: Ints) -> Floats:
        """Films × columns. A page asks about the same films several times, so they are kept."""
        new = np.array([film for film in films.tolist() if film not in self._features], np.int64)
        if len(new):
            self._features.update(zip(new.tolist(), self.ensemble.features(self.history, new)[0]))
        rows = [self._features[film] for film in films.tolist()]
        return np.array(rows, np.float32).reshape(len(films), len(self.ensemble.columns))

    def scores(self, films: Ints) -> Floats:
        if not len(films):
            return np.empty(0, np.float32)
        return self.combine(self.features(films)) + self.pull[films]

    @cached_property
    def _features(self) -> dict[int, Floats]:
        return {}
