from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.data.scale import NO_VERDICT
from recommender.engine.history import History
from recommender.engine.lazy import lazy
from recommender.engine.serving.candidates import Retrieval
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.serving.film_metadata import FilmMetadata

ODDS_PER_STAR = 2.0  # for a recipe that orders by stars
LONGEST_HISTORY = 600  # Earlier films weigh next to nothing in the order, and cost time.


@dataclass
class Ranker:
    """Scores for one history, in log-odds against a typical well-known film.

    One more like can lift every film alike, which changes no order. Measuring against reference
    films takes that out, so that such a like is never given as the reason for a pick.
    """

    metadata: FilmMetadata
    ensemble: Ensemble
    in_stars: bool  # The recipe has no ordering of its own, so stars stand in for it.
    history: History

    def __post_init__(self) -> None:
        # A page asks about the same films several times, so their features and score are kept.
        self._slots = np.full(len(self.metadata), -1, np.int32)
        self._kept = np.empty((0, len(self.ensemble.columns) + 1), np.float32)

    @lazy
    def retrieval(self) -> Retrieval:
        return self.ensemble.retrieve(self.history, len(self.metadata))

    def scores(self, films: Ints) -> Floats:
        return self._entries(films)[:, -1] - self._level

    def features(self, films: Ints) -> Floats:
        """Films × columns."""
        return self._entries(films)[:, :-1]

    @lazy
    def _level(self) -> Floats:
        return level(self._entries(self.metadata.reference)[:, -1])

    def _entries(self, films: Ints) -> Floats:
        asked = np.concatenate([films, self.metadata.reference])
        if len(new := asked[self._slots[asked] < 0]):
            features = self.ensemble.features(self.history, new)[0]
            rows = np.column_stack([features, self.combine(features)])
            self._slots[new] = len(self._kept) + np.arange(len(new))
            self._kept = np.concatenate([self._kept, rows], dtype=np.float32)
        return self._kept.take(self._slots[films], axis=0)

    def combine(self, features: Floats) -> Floats:
        scores = self.ensemble.combine(features)
        return (scores - NO_VERDICT) * ODDS_PER_STAR if self.in_stars else scores

    def contributions(self, films: Ints) -> Floats:
        """Films × columns: each column's share of the score, against the reference films' mean."""
        features = self.features(np.concatenate([films, self.metadata.reference]))
        shares = self.ensemble.contributions(features) * (ODDS_PER_STAR if self.in_stars else 1)
        return shares[: len(films)] - shares[len(films) :].mean(axis=0)


def level(reference: Floats) -> Floats:
    """The mean of the middle half, since the viewer's own films may be among them."""
    quarter = reference.shape[-1] // 4
    middle = np.sort(reference)[..., quarter : reference.shape[-1] - quarter]
    return middle.sum(axis=-1, keepdims=True) / max(middle.shape[-1], 1)
