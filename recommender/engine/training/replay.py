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

MOST_QUERIES = 1600  # in one replay
QUERIES_PER_VIEWER = 12
FIRST_CUTS = (1, 3, 5, 8)  # Newcomers matter more than their share of the ratings.
LATER_CUTS_FROM, CUT_SPACING = 12, 5
LATER_WEIGHT = 0.7  # of likes from a day or more afterwards, beside the very next ones
AUGMENTED_SHARE = 0.07  # of histories, for each of the two kinds
RANDOM_FILMS = 15  # Search and filters ask about films that no retriever would choose.
NEGATIVE_SHARE = 0.25  # of the candidates that were not liked, which the combiner sees


@dataclass(frozen=True)
class Query:
    """The candidates at one moment, and what their viewer went on to do."""

    features: Floats
    # Each film's gain if it was liked among the next ten; a perfect list sums to one.
    soon: Floats
    later: Floats  # the same, for the first ten from a day or more afterwards


@dataclass(frozen=True)
class Replay:
    """Signals learn from the earliest `start` of the ratings; queries come from there to `end`."""

    start: float
    end: float

    def known(self, data: Dataset) -> Mask:
        return data.age >= 1 - self.start

    def queries(self, data: Dataset, ensemble: Ensemble) -> list[Query]:
        random = np.random.default_rng(0)
        known = data.per_viewer(self.known(data)).astype(int)
        reached = data.per_viewer(data.age >= 1 - self.end).astype(int)
        queries: list[Query] = []
        for viewer in random.permutation(np.flatnonzero(reached > known)):
            history = data.history(viewer)
            cuts = _cuts(history, known[viewer], reached[viewer], random)
            if len(cuts):
                queries += _queries(ensemble, history, cuts, data.shape[1], random)
            if len(queries) >= MOST_QUERIES:
                break
        return queries


def _cuts(history: History, known: int, reached: int, random: np.random.Generator) -> Ints:
    spaced = np.arange(max(known, LATER_CUTS_FROM), reached, CUT_SPACING)
    cuts = random.permutation(spaced)[:QUERIES_PER_VIEWER]
    first = [cut for cut in FIRST_CUTS if known <= cut < reached]
    return np.array([c for c in sorted([*first, *cuts]) if history.liked[c : c + TOP].any()], int)


def _queries(
    ensemble: Ensemble, history: History, cuts: Ints, films: int, random: np.random.Generator
) -> list[Query]:
    past = history.up_to(cuts)
    past = _augmented(replace(past, kept=past.kept & (past.later_films < LONGEST_HISTORY)), random)
    retrieval = ensemble.retrieve(past, films)
    extras = random.integers(films, size=RANDOM_FILMS)
    candidate_lists = []
    for version, cut in enumerate(cuts):
        unseen = np.ones(films, bool)
        unseen[history.films[:cut]] = False
        candidates = retrieval.candidates(unseen, version=version)
        candidate_lists.append(np.union1d(candidates, extras[unseen[extras]]))
    asked = np.unique(np.concatenate(candidate_lists))
    features = ensemble.features(past, asked)
    queries = []
    for version, (cut, candidates) in enumerate(zip(cuts, candidate_lists, strict=True)):
        ahead = np.arange(cut, len(history))
        tomorrow = ahead[history.times[ahead] >= history.times[cut - 1] + DAY]
        gains = (_gains(history, each[:TOP], candidates) for each in (ahead, tomorrow))
        queries.append(Query(features[version, np.searchsorted(asked, candidates)], *gains))
    return queries


def _augmented(history: History, random: np.random.Generator) -> History:
    """Make some histories look as members' do: with no dates, or of likes alone."""
    chance = random.random()
    if chance < AUGMENTED_SHARE:
        return replace(history, times=np.full(len(history), np.nan))
    return history.as_likes() if chance > 1 - AUGMENTED_SHARE else history


def _gains(history: History, positions: Ints, candidates: Ints) -> Floats:
    liked = history.films[positions[history.liked[positions]]]
    return np.isin(candidates, liked) / np.float32(max(ideal_gain(len(liked)), 1))


def examples(queries: list[Query]) -> list[Examples]:
    random = np.random.default_rng(0)
    lists = []
    for query in queries:
        targets = query.soon + LATER_WEIGHT * query.later
        if targets.any():
            kept = (targets > 0) | (random.random(len(targets)) < NEGATIVE_SHARE)
            lists.append(Examples(query.features[kept], targets[kept], kept.sum(keepdims=True)))
    return lists


def ndcg(queries: list[Query], scores: list[Floats]) -> float:
    tops = (query.soon[best(own, TOP)] for query, own in zip(queries, scores, strict=True))
    return float(np.mean([top @ DISCOUNTS[: len(top)] for top in tops]))
