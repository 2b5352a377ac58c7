"""Teaches stars by hiding a random tenth of the ratings and predicting them from the rest."""

from dataclasses import dataclass, replace

import numpy as np

from recommender.engine.arrays import Mask
from recommender.engine.combiners.base import Examples
from recommender.engine.data.scale import DISLIKE, DUD
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.serving.ensemble import Ensemble

FOLDS = 10
MOST_VIEWERS = 4000  # in one fold
# Some viewers are also shown as new members, with a short history, on a few of their films.
NEW_MEMBER_SHARE, NEW_MEMBER_FILMS = 0.3, 8
LIKES_ONLY_SHARE, DISLIKES_ONLY_SHARE = 0.5, 0.15
STOPPING_CHANCE = 0.12  # before each film of such a history, which so averages seven


@dataclass(frozen=True)
class Holdout:
    fold: int

    def known(self, data: Dataset) -> Mask:
        return np.random.default_rng(0).permutation(len(data)) % FOLDS != self.fold

    def examples(self, data: Dataset, ensemble: Ensemble) -> tuple[Examples, Examples]:
        """The hidden ratings as on a card, with no time; and augmented copies of them."""
        kept = self.known(data)
        known, hidden = data.where(kept), data.where(~kept)
        random = np.random.default_rng(self.fold)
        cards, augmented = [], []
        for viewer in random.permutation(np.unique(hidden.viewers))[:MOST_VIEWERS]:
            history, asked = known.history(viewer), hidden.history(viewer)
            when = np.concatenate([np.full(len(asked), np.nan), asked.times])
            features = ensemble.features(history, np.tile(asked.films, 2), when)[0]
            cards.append(Examples(features[: len(asked)], asked.stars))
            augmented.append(Examples(features[len(asked) :], asked.stars))
            if random.random() < NEW_MEMBER_SHARE:
                few = random.permutation(len(asked))[:NEW_MEMBER_FILMS]
                features = ensemble.features(_as_new_member(history, random), asked.films[few])[0]
                augmented.append(Examples(features, asked.stars[few]))
        return Examples.join(cards), Examples.join(augmented)


def _as_new_member(history: History, random: np.random.Generator) -> History:
    """A few of the ratings, or only taps of one kind: community raters never have so little."""
    if (draw := random.random()) < LIKES_ONLY_SHARE:
        history = history.as_likes()
    elif draw < LIKES_ONLY_SHARE + DISLIKES_ONLY_SHARE:
        stars = np.full_like(history.stars, DISLIKE)
        history = replace(history, stars=stars, kept=history.kept & (history.stars <= DUD))
    count = int(random.geometric(STOPPING_CHANCE)) - 1
    few = np.zeros_like(history.kept)
    few[0, random.permutation(np.flatnonzero(history.kept))[:count]] = True
    return replace(history, kept=few)
