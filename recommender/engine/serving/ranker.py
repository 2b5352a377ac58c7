from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.data.scale import NO_VERDICT
from recommender.engine.history import History
from recommender.engine.lazy import lazy
from recommender.engine.serving.candidates import Scouting
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.serving.film_metadata import FilmMetadata

ODDS_PER_STAR = 2.0
LONGEST_HISTORY = 600  # Earlier films weigh next to nothing in the order, and cost time.


@dataclass(frozen=True)
class Ranker:
    """Scores for one history, in log-odds against a typical well-known film.

    One more like can lift every film alike, which changes no order. Measuring against a yardstick
    takes that out, so that such a like is never given as the reason for a pick.
    """

    metadata: FilmMetadata
    ensemble: Ensemble
    in_stars: bool  # The recipe has no ordering of its own, so stars stand in for it.
    history: History

    @lazy
    def _known(self) -> "Ledger":
        """A page asks about the same films several times, so their features and score are kept."""
        return Ledger(len(self.metadata), len(self.ensemble.columns) + 1)

    @lazy
    def scouting(self) -> Scouting:
        return self.ensemble.scout(self.history, len(self.metadata))

    def scores(self, films: Ints) -> Floats:
        return self._entries(films)[:, -1] - self._level

    def features(self, films: Ints) -> Floats:
        """Films × columns."""
        return self._entries(films)[:, :-1]

    @lazy
    def _level(self) -> Floats:
        return level(self._entries(self.metadata.yardstick)[:, -1])

    def _entries(self, films: Ints) -> Floats:
        if len(new := self._known.lacking(np.concatenate([films, self.metadata.yardstick]))):
            features = self.ensemble.features(self.history, new)[0]
            self._known.add(new, np.column_stack([features, self.combine(features)]))
        return self._known[films]

    def combine(self, features: Floats) -> Floats:
        scores = self.ensemble.combine(features)
        return (scores - NO_VERDICT) * ODDS_PER_STAR if self.in_stars else scores

    def contributions(self, films: Ints) -> Floats:
        """Films × columns: each column's share of the score, against the yardstick's mean."""
        features = self.features(np.concatenate([films, self.metadata.yardstick]))
        shares = self.ensemble.contributions(features) * (ODDS_PER_STAR if self.in_stars else 1)
        return shares[: len(films)] - shares[len(films) :].mean(axis=0)


class Ledger:
    """A row of numbers for each of the few films that have been asked about."""

    def __init__(self, catalogue_size: int, width: int) -> None:
        self._slots = np.full(catalogue_size, -1, np.int32)
        self._rows = np.empty((0, width), np.float32)

    def lacking(self, films: Ints) -> Ints:
        return films[self._slots[films] < 0]

    def add(self, films: Ints, rows: Floats) -> None:
        self._slots[films] = len(self._rows) + np.arange(len(films))
        self._rows = np.concatenate([self._rows, rows], dtype=np.float32)

    def __getitem__(self, films: Ints) -> Floats:
        return self._rows.take(self._slots[films], axis=0)


def level(yardstick: Floats) -> Floats:
    """The mean of the middle half, since the viewer's own films may be among them."""
    quarter = yardstick.shape[-1] // 4
    middle = np.sort(yardstick)[..., quarter : yardstick.shape[-1] - quarter]
    return middle.sum(axis=-1, keepdims=True) / max(middle.shape[-1], 1)
