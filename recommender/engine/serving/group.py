"""Picks for several people at once.

Anyone's dud is vetoed, and the rest are ordered by mean log-odds: the product of everyone's odds of
liking the film, which one person's doubt pulls down. On held-out ratings this served the less
happy person better than ordering by the lowest score did.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from recommender.engine.arrays import Floats, Ints, Mask, best
from recommender.engine.data.scale import DUD, LIKED, NO_VERDICT
from recommender.engine.history import Viewer
from recommender.engine.lazy import lazy
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.recommender import Recommender
from recommender.engine.serving.variety import varied

WEAKEST_STARS = DUD + 0.25  # Anything less is nearer to a dud than to three stars.
MOST_CANDIDATES = 800
CHOICE_FOR_VARIETY = 3  # times the length of the list
SAVED_REGRET = 0.5  # Having saved a film, one forgives it this share of its shortfall.
SHARED_BONUS = 3.0  # for a film on everyone's watchlist; enough to lift most to the top


@dataclass(frozen=True)
class Attendee:
    viewer: Viewer
    recommender: Recommender
    watchlist: Sequence[int] = ()
    rewatches: bool = False

    @lazy
    def refused(self) -> Ints:
        """Even someone who will rewatch is spared the films that they thought little of."""
        seen, stars = self.viewer.film_ids, self.viewer.stars
        return np.union1d(
            self.viewer.hidden_ids, seen[stars < NO_VERDICT] if self.rewatches else seen
        )

    def proposals(self, among: Ints) -> Ints:
        loved = self.viewer.film_ids[(self.viewer.stars >= LIKED) & self.rewatches]
        proposed = [*self.recommender.shortlist(among=among), *self.watchlist, *loved]
        films = np.unique(np.array(proposed, np.int64))
        return films[np.isin(films, among)]


@dataclass(frozen=True)
class Choice:
    film_id: int
    stars: list[float]  # predicted, for each attendee
    watchlists: int


def choose_together(
    metadata: FilmMetadata, attendees: Sequence[Attendee], count: int, among: Ints
) -> list[Choice]:
    refused = metadata.mask(np.concatenate([each.refused for each in attendees]))
    films = _candidates(metadata, attendees, metadata.ids[metadata.mask(among) & ~refused])
    if not len(films):
        return []
    saved = np.array([np.isin(films, each.watchlist) for each in attendees])
    merit = _merit(np.array([each.recommender.scores(films) for each in attendees]), saved)
    ranked = best(merit, len(films))
    # Stars cost more than scores, so they are predicted only as far down the list as is needed.
    wanted = CHOICE_FOR_VARIETY * count
    passed: dict[int, Choice] = {}
    for some in np.array_split(ranked, 1 + len(ranked) // (2 * wanted + 1)):
        stars = np.array([each.recommender.stars(films[some]) for each in attendees]).T
        for at, own in zip(some, stars.tolist(), strict=True):
            if min(own) >= WEAKEST_STARS:
                passed[int(films[at])] = Choice(int(films[at]), own, int(saved[:, at].sum()))
        if len(passed) >= wanted:
            break
    seen_by_all = np.all([metadata.mask(each.viewer.film_ids) for each in attendees], axis=0)
    rows = varied(metadata.rows(list(passed)), count, metadata, seen_by_all)
    return [passed[film] for film in metadata.ids[np.array(rows, np.int64)].tolist()]


def _candidates(metadata: FilmMetadata, attendees: Sequence[Attendee], among: Ints) -> Ints:
    """Sorted ids. With too many, those proposed or saved by more people stay, then the famous."""
    proposed = [each.proposals(among) for each in attendees]
    saved = [
        np.intersect1d(own, each.watchlist) for own, each in zip(proposed, attendees, strict=True)
    ]
    films, votes = np.unique(np.concatenate(proposed + saved).astype(np.int64), return_counts=True)
    order = np.lexsort((-metadata.counts[metadata.rows(films)], -votes))
    return np.sort(films[order[:MOST_CANDIDATES]])


def _merit(scores: Floats, saved: Mask) -> Floats:
    """From people × films."""
    odds = logit(scores.clip(1e-6, 1 - 1e-6))
    regret = (odds.max(axis=1, keepdims=True) - odds) * np.where(saved, SAVED_REGRET, 1)
    shared = (saved.sum(axis=0) - 1).clip(min=0) / max(len(saved) - 1, 1)
    return SHARED_BONUS * shared - regret.mean(axis=0)
