"""Teaches stars by hiding a random tenth of the ratings and predicting them from the rest."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Mask
from recommender.engine.combiners.base import Examples
from recommender.engine.dataset import Dataset
from recommender.engine.ensemble import Ensemble

FOLDS = 10
MOST_VIEWERS = 4000


@dataclass(frozen=True)
class Holdout:
    fold: int

    def known(self, data: Dataset) -> Mask:
        return np.random.default_rng(0).permutation(len(data)) % FOLDS != self.fold

    def examples(self, data: Dataset, ensemble: Ensemble) -> tuple[Examples, Examples]:
        """The hidden ratings without their times, as on a card, and then with them."""
        kept = self.known(data)
        known, hidden = data.where(kept), data.where(~kept)
        viewers = np.random.default_rng(self.fold).permutation(np.unique(hidden.viewers))
        undated, dated = [], []
        for viewer in viewers[:MOST_VIEWERS]:
            asked = hidden.history(viewer)
            when = np.concatenate([np.full(len(asked), np.nan), asked.times])
            features = ensemble.features(known.history(viewer), np.tile(asked.films, 2), when)[0]
            undated.append(Examples(features[: len(asked)], asked.stars))
            dated.append(Examples(features[len(asked) :], asked.stars))
        return Examples.join(undated), Examples.join(dated)
