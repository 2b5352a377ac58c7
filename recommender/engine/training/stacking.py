"""Fits a blend's combiner on held-out examples, and measures it on the last split first."""

import numpy as np

from recommender.engine.arrays import Arrays, Floats, nest
from recommender.engine.combiners.base import Examples
from recommender.engine.dataset import Dataset
from recommender.engine.errors import CannotTrain
from recommender.engine.numerics.metrics import rmse
from recommender.engine.parts import Blend
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.training import plan, queries
from recommender.engine.training.report import ENSEMBLE, POPULARITY

# Signals' arrays for each split, and under None for all the data. A split's are dropped once
# they have served, since together they outweigh the model several times.
Fitted = dict[object, Arrays]


def stack_stars(
    blend: Blend, data: Dataset, fitted: Fitted
) -> tuple[Ensemble, dict[str, float], tuple[Floats, Floats]]:
    """The ensemble, the RMSE of its parts, and the stars predicted and given in that test.

    They are predicted as on a card, where a rating's time is unknown.
    """
    splits = plan.holdouts(len(data))
    folds = [split.examples(data, Ensemble(blend, fitted.pop(split))) for split in splits]
    trial = combined(blend, fitted[None], [part for fold in folds[:-1] for part in fold])
    test = folds[-1][0]
    errors = {
        signal.label: rmse(test.features[:, trial.spans[name].start], test.targets)
        for name, signal in trial.signals.items()
        if signal.predicts_stars
    }
    predicted = trial.combine(test.features)
    errors[ENSEMBLE] = rmse(predicted, test.targets)
    kept = splits[-1].known(data)
    errors[POPULARITY] = rmse(data.where(kept).damped_means[data.films[~kept]], data.stars[~kept])
    final = combined(blend, fitted[None], [part for fold in folds for part in fold])
    return final, errors, (predicted, test.targets)


def ranking_examples(
    blend: Blend, data: Dataset, fitted: Fitted
) -> tuple[list[Examples], list[queries.Query]]:
    """Examples from every split but the last, and the last one's queries."""
    asked = (
        queries.ask(split, data, Ensemble(blend, fitted.pop(split)))
        for split in plan.ranking_splits(len(data))
    )
    examples, test = [], next(asked)
    for following in asked:
        examples += queries.examples(test)
        test = following
    if not examples or not test:
        raise CannotTrain("Too few viewers have liked several films to learn what follows what.")
    return examples, test


def stack_order(blend: Blend, data: Dataset, fitted: Fitted) -> tuple[Ensemble, dict[str, float]]:
    """The ensemble, and the NDCG@10 of its parts on later likes, each ordering the same films."""
    examples, test = ranking_examples(blend, data, fitted)
    trial = combined(blend, fitted[None], examples)
    gains = {
        signal.label: queries.ndcg(test, [q.features[:, trial.spans[name].start] for q in test])
        for name, signal in trial.signals.items()
    }
    gains[ENSEMBLE] = queries.ndcg(test, [trial.combine(query.features) for query in test])
    return combined(blend, fitted[None], examples + queries.examples(test)), gains


def unstacked(blend: Blend, signals: Arrays) -> Ensemble:
    """For a combiner that needs no examples."""
    return combined(blend, signals, [Examples(np.empty((0, 0)), np.empty(0))])


def combined(blend: Blend, signals: Arrays, examples: list[Examples]) -> Ensemble:
    unfitted = Ensemble(blend, signals)
    learned = unfitted.combiner.learn(Examples.join(examples), list(unfitted.columns.values()))
    return Ensemble(blend, {**signals, **nest("combiner", learned)})
