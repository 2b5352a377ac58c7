"""Looks inside a trained model: how its signals learned, how much each counts, how they agree."""

from typing import Any

import numpy as np

from recommender.engine.arrays import Floats, best, ratio
from recommender.engine.dataset import Dataset
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.serving.model import Model

VIEWERS = 24
FILMS = 150  # for each viewer, where a blend has no retrievers
CURVE_POINTS = 60


def inspect(model: Model, data: Dataset) -> dict[str, dict[str, Any]]:
    """Plain data about each blend, from its scores for a sample of the training viewers."""
    ensembles = {"order": model.order, "stars": model.stars}
    return {name: _inspect(ensemble, data) for name, ensemble in ensembles.items() if ensemble}


def _inspect(ensemble: Ensemble, data: Dataset) -> dict[str, Any]:
    lists = _sample(ensemble, data)
    shares = _within_lists([ensemble.contributions(features) for features in lists])
    weights = np.array(
        [np.abs(shares[:, own].sum(axis=1)).mean() for own in ensemble.spans.values()]
    )
    guesses = _within_lists(lists)[:, [own.start for own in ensemble.spans.values()]]
    units = ratio(guesses, np.linalg.norm(guesses, axis=0))
    labels = {name: signal.label for name, signal in ensemble.signals.items()}
    return {
        "signals": list(labels.values()),
        "weights": _plain(ratio(weights, weights.sum())),
        "correlations": _plain(units.T @ units),
        "curves": [
            {"label": label, "points": _smoothed(ensemble.arrays[f"{name}.curve"])}
            for name, label in (labels | {"combiner": "Combiner"}).items()
            if len(ensemble.arrays.get(f"{name}.curve", ()))
        ],
    }


def _sample(ensemble: Ensemble, data: Dataset) -> list[Floats]:
    """Features of the films that each of some viewers might be shown."""
    known = np.flatnonzero(data.per_viewer())
    lists = []
    for viewer in np.random.default_rng(0).permutation(known)[:VIEWERS]:
        history = data.history(viewer)
        unseen = ~np.isin(np.arange(data.shape[1]), history.films)
        unseen |= not unseen.any()
        if ensemble.blend.retrievers:
            films = ensemble.retrieve(history, data.shape[1]).candidates(unseen)
        else:
            films = np.flatnonzero(unseen)[best(data.counts[unseen], FILMS)]
        lists.append(ensemble.features(history, films)[0])
    return lists


def _within_lists(lists: list[Floats]) -> Floats:
    """What is the same for all of a viewer's films cannot change their order, so it is removed."""
    return np.concatenate([own - own.mean(axis=0, dtype=np.float64) for own in lists])


def _smoothed(losses: Floats) -> list[list[float]]:
    """Pairs of a step and the mean loss since the last pair."""
    stretches = np.array_split(np.arange(len(losses)), min(CURVE_POINTS, len(losses)))
    return [[int(steps[-1]) + 1, float(losses[steps].mean())] for steps in stretches]


def _plain(values: Floats) -> list[Any]:
    return values.astype(float).round(4).tolist()
