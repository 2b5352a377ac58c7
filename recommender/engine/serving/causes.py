"""Finds the viewer's films behind each pick by taking them away and scoring it again."""

from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints, best
from recommender.engine.serving.ranker import Ranker, level
from recommender.engine.serving.reasons import Kind

MOST_VERSIONS = 32  # of the history, however many picks are explained at once
LATEST_LIKES = 2  # The sequence signals lean on these, and cannot name their evidence.
PERSON_SHARE = 0.25  # of a film's effect, for its director or actor to be named


class Cause(NamedTuple):
    position: int  # in the history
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
    tried = best(votes, min(MOST_VERSIONS, int(np.count_nonzero(votes))))
    versions = np.argsort(-evidence[tried], axis=0, kind="stable")[: len(leaders)]
    asked = np.concatenate([picks, ranker.metadata.yardstick])
    features = ranker.ensemble.features(history.without_each(likes[tried]), asked)
    levels = level(ranker.combine(features[:, len(picks) :]))[:, 0]
    without = features[versions, np.arange(len(picks))]
    effects = ranker.scores(picks) - (ranker.combine(without) - levels[versions])
    positions, falls = likes[tried][versions].T.tolist(), effects.T.tolist()
    for pick, trials in enumerate(np.argsort(-effects.T, kind="stable").tolist()):
        found[pick] = [
            Cause(positions[pick][trial], falls[pick][trial], without[trial, pick])
            for trial in trials
            if falls[pick][trial] > 0
        ]
    return found


def people_behind(
    ranker: Ranker, picks: Ints, found: list[list[Cause]]
) -> list[tuple[Kind, str] | None]:
    """Someone shared with each pick's main cause, where that link carries enough of its effect."""
    films, metadata = ranker.history.films, ranker.metadata
    pairs = {n: (picks.item(n), films.item(own[0].position)) for n, own in enumerate(found) if own}
    people: list[tuple[Kind, str] | None] = [None] * len(picks)
    roles = (Kind.CAST, "cast", metadata.cast), (Kind.DIRECTOR, "directors", metadata.directors)
    for kind, role, labels in roles:
        shared = {
            number: labels.name(min(both))
            for number, pair in pairs.items()
            if (both := labels.shared(*pair))
        }
        if not shared:
            continue
        linked = [name.startswith(f"content.{role}") for name in ranker.ensemble.columns]
        whole = ranker.features(picks[list(shared)])
        unlinked = np.where(linked, [found[number][0].features for number in shared], whole)
        with_link, without = ranker.combine(np.array([whole, unlinked]))
        for (number, name), loss in zip(shared.items(), with_link - without, strict=True):
            if loss >= PERSON_SHARE * found[number][0].effect:
                people[number] = kind, name
    return people
