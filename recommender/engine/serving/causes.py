"""Which of a viewer's likes lie behind a pick, by scoring it again without each."""

from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints, best
from recommender.engine.serving.ranker import Ranker, level

SMALLEST_EFFECT = 0.01  # in log-odds; less is no reason
TRIES = 2  # of the likes closest to a pick
NEARLY_AS_CLOSE = 0.85  # as the closest like, for another to be cited in its place
MANY_LIKES = 10  # from which the closest must pass the higher bar of likeness
TRIES_FOR_BREAKDOWN = 12


class Cause(NamedTuple):
    position: int  # in the history
    effect: float  # how far the pick's score falls without it


def citable(ranker: Ranker, picks: Ints) -> list[list[Cause]]:
    """For each pick, the likes that a reason may name, closest first. No pick affects another's.

    Such a film is like the pick, and raises its score by more than the viewer's latest other
    like does, which lifts many picks merely by being the latest. Of a film in the pick's own series
    it is enough that it raises the score.
    """
    likes, likeness = np.flatnonzero(ranker.history.liked), ranker.metadata.likeness
    found: list[list[Cause]] = [[] for _ in picks]
    if not len(likes):
        return found
    closeness = likeness.between(picks, ranker.history.films[likes])
    bar = likeness.close if len(likes) >= MANY_LIKES else likeness.alike
    bars = np.maximum(bar, NEARLY_AS_CLOSE * closeness.max(axis=1, keepdims=True))
    closest = np.argsort(-closeness, axis=1, kind="stable")[:, :TRIES]
    asked, places = np.nonzero(np.take_along_axis(closeness, closest, axis=1) >= bars)
    if not len(asked):
        return found
    suspects, latest = closest[asked, places], len(likes) - 1
    controls = np.where(suspects == latest, max(latest - 1, 0), latest)
    own, theirs = effects(ranker, likes[np.array([suspects, controls])], picks[asked])
    series = ranker.metadata.first_parts
    same_series = series[picks[asked]] == series[ranker.history.films[likes[suspects]]]
    exempt = same_series | (suspects == controls)
    real = (own >= SMALLEST_EFFECT) & ((own > theirs) | exempt)
    for pick, position, effect in zip(asked[real], likes[suspects[real]], own[real], strict=True):
        found[pick].append(Cause(int(position), float(effect)))
    return found


def behind(ranker: Ranker, pick: int) -> list[Cause]:
    """The likes that resemble the pick and raise its score, strongest first."""
    history, likeness, picks = ranker.history, ranker.metadata.likeness, np.array([pick])
    alike = likeness.between(picks, history.films)[0] >= likeness.alike
    if not len(likes := np.flatnonzero(history.liked & alike)):
        return []
    tried = likes[best(ranker.ensemble.evidence(history, picks)[likes, 0], TRIES_FOR_BREAKDOWN)]
    falls = effects(ranker, tried, picks)
    order = best(falls, int((falls > 0).sum()))
    return list(map(Cause, tried[order].tolist(), falls[order].tolist()))


def effects(ranker: Ranker, positions: Ints, picks: Ints) -> Floats:
    """How far each pick's score falls without the film at that position. The two broadcast."""
    dropped, versions = np.unique(positions, return_inverse=True)
    films, columns = np.unique(picks, return_inverse=True)
    versions = versions.reshape(positions.shape)
    asked = np.concatenate([films, ranker.metadata.reference])
    features = ranker.ensemble.features(ranker.history.without_each(dropped), asked)
    levels = level(ranker.combine(features[:, len(films) :]))[:, 0]
    return ranker.scores(picks) - (ranker.combine(features[versions, columns]) - levels[versions])
