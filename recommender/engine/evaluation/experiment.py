"""Trains a recipe on one split and measures it beside the baselines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from threadpoolctl import threadpool_limits

from recommender.engine.evaluation.baselines import Baseline
from recommender.engine.evaluation.evaluator import Examination, Results
from recommender.engine.evaluation.metrics import averaged
from recommender.engine.evaluation.systems import Popular, System, Trained
from recommender.engine.parts import Recipe
from recommender.engine.serving.model import Model
from recommender.engine.training.pipeline import Progress, train


def fit(recipe: Recipe, examination: Examination, progress: Progress) -> Model:
    needed = recipe if examination.lists else replace(recipe, order=None)
    model, _ = train(needed, examination.training, progress=lambda _, at: progress("Training", at))
    progress("Training", 1)
    return model


def measure(
    recipe: Recipe, examination: Examination, baselines: Sequence[str], progress: Progress
) -> Results:
    def systems() -> Iterator[System]:
        yield Trained(fit(recipe, examination, progress))
        yield Popular(examination.training)
        for name in baselines:
            progress(name, 0)
            yield Baseline(name, examination.training)

    results: Results = {}
    for system in systems():
        # One history's sums are too small to gain from threads.
        with threadpool_limits(1):
            results |= examination.sit(system, partial(progress, system.name))
    return results


def over_folds(folds: Sequence[Results]) -> Results:
    """Leaves out the groups that no fold had a case of."""
    return {
        system: {
            group: figures
            for group in groups
            if (figures := averaged([fold[system][group] for fold in folds]))
        }
        for system, groups in folds[0].items()
    }
