"""Teaches ordering by replaying the past: after a history up to some moment, what was liked?"""

from dataclasses import dataclass, replace

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, best
from recommender.engine.combiners.base import Examples
from recommender.engine.data.scale import DAY
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.metrics import DISCOUNTS, TOP, ideal_gain
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.serving.ranker import LONGEST_HISTORY

MOST_MOMENTS = 1600  # in one replay
MOMENTS_PER_VIEWER = 12
FIRST_MOMENTS = (1, 3, 5, 8)  # Newcomers matter more than their share of the ratings.
LATER_WEIGHT = 0.7  # of likes from a day or more afterwards, beside the very next ones
DISGUISED_SHARE = 0.07
STRANGERS = 15
SAMPLED_RIVALS = 0.25  # the share of shortlisted films, not liked, that the combiner sees


@dataclass(frozen=True)
class Moment:
    """One shortlist, and what its viewer went on to do."""

    features: Floats
    # Each film's worth if it was liked among the next ten; a perfect list sums to one.
    soon: Floats
    later: Floats  # the same, for the first ten from a day or more afterwards


@dataclass(frozen=True)
class Replay:
    """Signals learn from the earliest `start` of the ratings; moments come from there to `end`."""

    start: float
    end: float

    def known(self, data: Dataset) -> Mask:
        return data.age >= 1 - self.start

    def moments(self, data: Dataset, ensemble: Ensemble) -> list[Moment]:
        random = np.random.default_rng(0)
        known = data.per_viewer(self.known(data)).astype(int)
        reached = data.per_viewer(data.age >= 1 - self.end).astype(int)
        moments: list[Moment] = []
        for viewer in random.permutation(np.flatnonzero(reached > known)):
            history = data.history(viewer)
            cuts = _cuts(history, known[viewer], reached[viewer], random)
            if len(cuts):
                moments += _moments(ensemble, history, cuts, data.shape[1], random)
            if len(moments) >= MOST_MOMENTS:
                break
        return moments


def _cuts(history: History, known: int, reached: int, random: np.random.Generator) -> Ints:
    spaced = np.arange(max(known, 12), reached, 5)
    cuts = random.permutation(spaced)[:MOMENTS_PER_VIEWER]
    first = [cut for cut in FIRST_MOMENTS if known <= cut < reached]
    return np.array([c for c in sorted([*first, *cuts]) if history.liked[c : c + TOP].any()], int)


def _moments(
    ensemble: Ensemble, history: History, cuts: Ints, films: int, random: np.random.Generator
) -> list[Moment]:
    past = history.up_to(cuts)
    past = _disguise(replace(past, kept=past.kept & (past.later_films < LONGEST_HISTORY)), random)
    scouting = ensemble.scout(past, films)
    # Search and filters ask about films that no scout would choose, so some are shown here too.
    strangers = random.integers(films, size=STRANGERS)
    shortlists = []
    for version, cut in enumerate(cuts):
        unseen = np.ones(films, bool)
        unseen[history.films[:cut]] = False
        candidates = scouting.candidates(unseen, version=version)
        shortlists.append(np.union1d(candidates, strangers[unseen[strangers]]))
    asked = np.unique(np.concatenate(shortlists))
    features = ensemble.features(past, asked)
    moments = []
    for version, (cut, candidates) in enumerate(zip(cuts, shortlists, strict=True)):
        ahead = np.arange(cut, len(history))
        tomorrow = ahead[history.times[ahead] >= history.times[cut - 1] + DAY]
        moments.append(
            Moment(
                features[version, np.searchsorted(asked, candidates)],
                _worth(history, ahead[:TOP], candidates),
                _worth(history, tomorrow[:TOP], candidates),
            )
        )
    return moments


def _disguise(history: History, random: np.random.Generator) -> History:
    """Make some histories look as members' do: with no dates, or of likes alone."""
    chance = random.random()
    if chance < DISGUISED_SHARE:
        return replace(history, times=np.full(len(history), np.nan))
    return history.as_likes() if chance > 1 - DISGUISED_SHARE else history


def _worth(history: History, positions: Ints, candidates: Ints) -> Floats:
    liked = history.films[positions[history.liked[positions]]]
    return np.isin(candidates, liked) / np.float32(max(ideal_gain(len(liked)), 1))


def examples(moments: list[Moment]) -> list[Examples]:
    random = np.random.default_rng(0)
    lists = []
    for moment in moments:
        targets = moment.soon + LATER_WEIGHT * moment.later
        if targets.any():
            kept = (targets > 0) | (random.random(len(targets)) < SAMPLED_RIVALS)
            lists.append(Examples(moment.features[kept], targets[kept], kept.sum(keepdims=True)))
    return lists


def ndcg(moments: list[Moment], scores: list[Floats]) -> float:
    tops = (moment.soon[best(own, TOP)] for moment, own in zip(moments, scores, strict=True))
    return float(np.mean([top @ DISCOUNTS[: len(top)] for top in tops]))
