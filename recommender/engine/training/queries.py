"""What a ranker learns from: the candidates at one moment of a history, and which were liked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from recommender.engine.arrays import Floats, best
from recommender.engine.combiners.base import Examples
from recommender.engine.dataset import Dataset
from recommender.engine.numerics.metrics import DISCOUNTS, TOP
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.serving.ranker import LONGEST_HISTORY
from recommender.engine.training.ranking_splits import Cuts, Outsiders, Replay

MOST_QUERIES = 1600  # from one split
RANDOM_FILMS = 15  # Search and filters ask about films that no retriever would choose.
NEGATIVE_SHARE = 0.25  # of the candidates that were not liked, which the combiner sees


@dataclass(frozen=True)
class Query:
    features: Floats  # candidates × columns
    gains: Floats
    weight: float


def ask(split: Outsiders | Replay, data: Dataset, ensemble: Ensemble) -> list[Query]:
    """`ensemble` has learned only what the split lets it know."""
    random = np.random.default_rng(0)
    queries = (
        query
        for cuts in split.cuts(data, random)
        for query in _queries(cuts, ensemble, data.shape[1], random)
    )
    return list(islice(queries, MOST_QUERIES))


def examples(queries: list[Query]) -> list[Examples]:
    random = np.random.default_rng(0)
    mean_weight = np.mean([query.weight for query in queries] or [1])
    lists = []
    for query in queries:
        if query.gains.any():
            kept = (query.gains > 0) | (random.random(len(query.gains)) < NEGATIVE_SHARE)
            # Someone who likes many films should not have a say for each.
            targets = query.gains[kept] * (query.weight / mean_weight / np.sqrt(query.gains.sum()))
            lengths = kept.sum(keepdims=True)
            lists.append(Examples(query.features[kept], targets.astype(np.float32), lengths))
    return lists


def ndcg(queries: list[Query], scores: list[Floats]) -> float:
    tops = (query.gains[best(own, TOP)] for query, own in zip(queries, scores, strict=True))
    gains = [top @ DISCOUNTS[: len(top)] for top in tops]
    return float(np.average(gains, weights=[query.weight for query in queries]))


def _queries(
    cuts: Cuts, ensemble: Ensemble, films: int, random: np.random.Generator
) -> Iterator[Query]:
    if not cuts.gains.any():
        return
    past = replace(cuts.past, kept=cuts.past.kept & (cuts.past.later_films < LONGEST_HISTORY))
    retrieval = ensemble.retrieve(past, films)
    extras = random.integers(films, size=RANDOM_FILMS)
    candidate_lists = {}
    for version in np.flatnonzero(cuts.gains.any(axis=1)).tolist():
        unseen = np.ones(films, bool)
        unseen[cuts.history.films[: cuts.places[version]]] = False
        candidates = retrieval.candidates(unseen, version=version)
        candidate_lists[version] = np.union1d(candidates, extras[unseen[extras]])
    asked = np.unique(np.concatenate(list(candidate_lists.values())))
    features = ensemble.features(past, asked)
    for version, candidates in candidate_lists.items():
        gains = np.zeros(films, np.float32)
        gains[cuts.history.films] = cuts.gains[version]
        own = features[version, np.searchsorted(asked, candidates)]
        yield Query(own, gains[candidates], cuts.weight)
