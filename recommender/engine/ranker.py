from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.ensemble import Ensemble
from recommender.engine.facts import Facts
from recommender.engine.history import History
from recommender.engine.scale import NO_VERDICT
from recommender.engine.scouting import Scouting

ODDS_PER_STAR = 2.0
LONGEST_HISTORY = 600  # Earlier films weigh next to nothing in the order, and cost time.


@dataclass(frozen=True)
class Ranker:
    """Scores for one history, in log-odds against a typical well-known film.

    One more like can lift every film alike, which changes no order. Measuring against a yardstick
    takes that out, so that such a like is never given as the reason for a pick.
    """

    facts: Facts
    ensemble: Ensemble
    in_stars: bool  # The recipe has no ordering of its own, so stars stand in for it.
    history: History
    _features: dict[int, Floats] = field(default_factory=dict, init=False)

    @cached_property
    def scouting(self) -> Scouting:
        return self.ensemble.scout(self.history, len(self.facts))

    def scores(self, films: Ints) -> Floats:
        raw = self.combine(self.features(np.concatenate([films, self.facts.yardstick])))
        return raw[: len(films)] - level(raw[len(films) :])

    def features(self, films: Ints) -> Floats:
        """Films × columns. A page asks about the same films several times, so they are kept."""
        asked = films.tolist()
        if new := list(dict.fromkeys(film for film in asked if film not in self._features)):
            found = self.ensemble.features(self.history, np.array(new))[0]
            self._features.update(zip(new, found, strict=True))
        rows = np.array([self._features[film] for film in asked], np.float32)
        return rows.reshape(len(films), len(self.ensemble.columns))

    def combine(self, features: Floats) -> Floats:
        scores = self.ensemble.combine(features)
        return (scores - NO_VERDICT) * ODDS_PER_STAR if self.in_stars else scores

    def contributions(self, films: Ints) -> Floats:
        """Films × columns: each column's share of the score, against the yardstick's mean."""
        features = self.features(np.concatenate([films, self.facts.yardstick]))
        shares = self.ensemble.contributions(features) * (ODDS_PER_STAR if self.in_stars else 1)
        return shares[: len(films)] - shares[len(films) :].mean(axis=0)


def level(yardstick: Floats) -> Floats:
    """The mean of the middle half, since the viewer's own films may be among them."""
    quarter = yardstick.shape[-1] // 4
    middle = np.sort(yardstick)[..., quarter : yardstick.shape[-1] - quarter]
    return middle.sum(axis=-1, keepdims=True) / max(middle.shape[-1], 1)
