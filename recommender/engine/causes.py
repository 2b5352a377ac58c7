"""Finds the viewer's films behind each pick by taking them away and scoring it again."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, best
from recommender.engine.ranker import Ranker

MOST_VERSIONS = 32  # of the history, however many picks are explained at once
LATEST_LIKES = 2  # The sequence signals lean on these, and cannot name their evidence.


@dataclass(frozen=True)
class Cause:
    film: int  # its row
    effect: float  # how far the pick's score falls without it
    features: Floats  # the pick's features without it


def causes(ranker: Ranker, picks: Ints, suspects_each: int = 3) -> list[list[Cause]]:
    """For each pick, the liked films that raise its score, strongest first."""
    history = ranker.history
    likes = np.flatnonzero(history.liked)
    found: list[list[Cause]] = [[] for _ in picks]
    if not len(likes) or not len(picks):
        return found
    evidence = ranker.ensemble.evidence(history, picks)[likes]
    evidence[-LATEST_LIKES:] = np.inf
    leaders = np.argsort(-evidence, axis=0, kind="stable")[: LATEST_LIKES + suspects_each]
    votes = np.bincount(leaders.ravel(), np.repeat(0.3 ** np.arange(len(leaders)), len(picks)))
    tried = best(votes, min(MOST_VERSIONS, np.count_nonzero(votes)))
    versions = np.argsort(-evidence[tried], axis=0, kind="stable")[: len(leaders)]
    without = ranker.ensemble.features(history.without_each(likes[tried]), picks)
    without = without[versions, np.arange(len(picks))]
    effects = ranker.combine(ranker.features(picks)) - ranker.combine(without)
    films = history.films[likes[tried]][versions]
    for pick, own in enumerate(found):
        for trial in np.argsort(-effects[:, pick], kind="stable"):
            if (effect := float(effects[trial, pick])) > 0:
                own.append(Cause(int(films[trial, pick]), effect, without[trial, pick]))
    return found
