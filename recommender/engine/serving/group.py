"""Picks for several people at once.

Anyone's dud is vetoed, and the rest are ordered by mean log-odds: the product of everyone's odds of
liking the film, which one person's doubt pulls down. On held-out ratings this served the less
happy person better than ordering by the lowest score did.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import le

import numpy as np
from scipy.special import logit

from recommender.engine.arrays import Floats, Ints, Mask, best
from recommender.engine.data.scale import DUD, NO_VERDICT
from recommender.engine.history import Viewer
from recommender.engine.lazy import lazy
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.model import Model
from recommender.engine.serving.recommender import Recommender
from recommender.engine.serving.variety import varied

WEAKEST_STARS = DUD + 0.25  # Anything less is nearer to a dud than to three stars.
MOST_CANDIDATES = 800
CHOICE_FOR_VARIETY = 3  # times the length of the list
SAVED_REGRET = 0.5  # Having saved a film, one forgives it this share of its shortfall.
SHARED_BONUS = 3.0  # for a film on everyone's watchlist; enough to lift most to the top
FEWEST_SHARING = 2  # watchlists, for the page to speak of them; one person's is their own business
FOLDS = 3  # of a history, for rewatches; each costs one more pass of the model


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
        # All of them: to propose only the best loved would give those away.
        seen = self.viewer.film_ids.tolist() if self.rewatches else []
        proposed = [*self.recommender.candidates(among=among), *self.watchlist, *seen]
        films = np.unique(np.array(proposed, np.int64))
        return films[np.isin(films, among)]


@dataclass(frozen=True)
class Choice:
    film_id: int
    stars: list[float]  # predicted for each attendee, as the page rounds them
    watchlists: int

    def looks_worse(self, other: "Choice") -> bool:
        """Fewer stars for someone, more for no one, and no shared watchlist to make up for it."""
        if self.watchlists >= FEWEST_SHARING and self.watchlists > other.watchlists:
            return False
        return self.stars != other.stars and all(map(le, self.stars, other.stars))


class OutOfFold:
    """One attendee's predictions, with each film that they have seen held out of their history.

    The model would otherwise echo their own rating, for the others to read in the stars and order.
    """

    def __init__(self, model: Model, attendee: Attendee) -> None:
        self._model, self._viewer = model, attendee.viewer
        self._folds = np.arange(len(self._viewer.film_ids)) % FOLDS
        self._recommenders = {FOLDS: attendee.recommender}  # which is for the unseen films

    def scores(self, films: Ints) -> Floats:
        return self._predict(films, lambda recommender, some: recommender.scores(some))

    def stars(self, films: Ints) -> Floats:
        return self._predict(films, lambda recommender, some: recommender.stars(some))

    def _predict(self, films: Ints, ask: Callable[[Recommender, Ints], Floats]) -> Floats:
        _, seen, places = np.intersect1d(films, self._viewer.film_ids, return_indices=True)
        folds, answers = np.full(len(films), FOLDS), np.empty(len(films))
        folds[seen] = self._folds[places]
        for fold in np.unique(folds).tolist():
            if fold not in self._recommenders:
                self._recommenders[fold] = self._model.recommender_for(self._without(fold))
            answers[folds == fold] = ask(self._recommenders[fold], films[folds == fold])
        return answers

    def _without(self, fold: int) -> Viewer:
        viewer, kept = self._viewer, self._folds != fold
        return replace(
            viewer,
            film_ids=viewer.film_ids[kept],
            stars=viewer.stars[kept],
            times=viewer.times[kept],
            criteria=None if viewer.criteria is None else viewer.criteria[kept],
        )


def choose_together(
    model: Model, attendees: Sequence[Attendee], count: int, among: Ints
) -> list[Choice]:
    metadata, predictors = model.metadata, [OutOfFold(model, each) for each in attendees]
    refused = metadata.mask(np.concatenate([each.refused for each in attendees]))
    films = _candidates(metadata, attendees, metadata.ids[metadata.mask(among) & ~refused])
    if not len(films):
        return []
    saved = np.array([np.isin(films, each.watchlist) for each in attendees])
    merit = _merit(np.array([each.scores(films) for each in predictors]), saved)
    ranked = best(merit, len(films))
    # Stars cost more than scores, so they are predicted only as far down the list as is needed.
    wanted = CHOICE_FOR_VARIETY * count
    passed: dict[int, Choice] = {}
    for some in np.array_split(ranked, 1 + len(ranked) // (2 * wanted + 1)):
        stars = np.array([each.stars(films[some]) for each in predictors]).T.round(1)
        for at, own in zip(some, stars.tolist(), strict=True):
            if min(own) >= WEAKEST_STARS:
                passed[int(films[at])] = Choice(int(films[at]), own, int(saved[:, at].sum()))
        if len(passed) >= wanted:
            break
    seen_by_all = np.all([metadata.mask(each.viewer.film_ids) for each in attendees], axis=0)
    rows = varied(metadata.rows(list(passed)), count, metadata, seen_by_all)
    chosen = metadata.ids[np.array(rows, np.int64)].tolist()
    return in_plain_order([passed[film] for film in chosen])


def in_plain_order(choices: Sequence[Choice]) -> list[Choice]:
    """The same order, except that each film waits for those that look better than it."""
    waiting, ordered = list(choices), []
    while waiting:
        ordered.append(next(one for one in waiting if not any(map(one.looks_worse, waiting))))
        waiting.remove(ordered[-1])
    return ordered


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
