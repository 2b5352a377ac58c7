"""Finds the viewer's films behind each pick by taking them away and scoring it again."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, best
from recommender.engine.ranker import Ranker, level
from recommender.engine.reasons import Kind

MOST_VERSIONS = 32  # of the history, however many picks are explained at once
LATEST_LIKES = 2  # The sequence signals lean on these, and cannot name their evidence.
PERSON_SHARE = 0.25  # of a film's effect, for its director or actor to be named


@dataclass(frozen=True)
class Cause:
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
    asked = np.concatenate([picks, ranker.facts.yardstick])
    features = ranker.ensemble.features(history.without_each(likes[tried]), asked)
    levels = level(ranker.combine(features[:, len(picks) :]))[:, 0]
    without = features[versions, np.arange(len(picks))]
    effects = ranker.scores(picks) - (ranker.combine(without) - levels[versions])
    positions = likes[tried][versions]
    for pick, own in enumerate(found):
        for trial in np.argsort(-effects[:, pick], kind="stable"):
            if (effect := float(effects[trial, pick])) > 0:
                own.append(Cause(int(positions[trial, pick]), effect, without[trial, pick]))
    return found


def people_behind(
    ranker: Ranker, picks: Ints, found: list[list[Cause]]
) -> list[tuple[Kind, str] | None]:
    """Someone shared with each pick's main cause, where that link carries enough of its effect."""
    films = ranker.history.films
    people: list[tuple[Kind, str] | None] = [None] * len(picks)
    for kind, role in ((Kind.CAST, "cast"), (Kind.DIRECTOR, "directors")):
        linked = [name.startswith(f"content.{role}") for name in ranker.ensemble.columns]
        shared = {
            number: min(names)
            for number, own in enumerate(found)
            if own and (names := ranker.facts.shared(role, picks[number], films[own[0].position]))
        }
        if not shared:
            continue
        whole = ranker.features(picks[list(shared)])
        unlinked = np.where(linked, [found[number][0].features for number in shared], whole)
        losses = ranker.combine(whole) - ranker.combine(unlinked)
        for (number, name), loss in zip(shared.items(), losses, strict=True):
            if loss >= PERSON_SHARE * found[number][0].effect:
                people[number] = kind, name
    return people
