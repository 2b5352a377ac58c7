"""A whole evaluation: every fold of one source, or outsiders' diaries, as one JSON-ready report."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from jobs.progress import Progress
from recommender.engine.dataset import Dataset
from recommender.engine.errors import BadExperiment
from recommender.engine.evaluation import splits
from recommender.engine.evaluation.evaluator import Evaluator, Results, over_folds, run_fold
from recommender.engine.evaluation.list_baselines import LIST_BASELINES
from recommender.engine.evaluation.outsiders import OutsiderEvaluator
from recommender.engine.evaluation.splits import Split
from recommender.engine.evaluation.systems import obstacle
from recommender.engine.parts import Recipe
from recommender.engine.training.plan import FEWEST_RATINGS
from recommender.lab.sources import Source

SPLITS = ("random", "file", "time", "viewers")


def split(source: Source, how: str, folds: int, seed: int) -> list[Split]:
    """Each hides one part in `folds`. A replay is a single split, which hides the last."""
    _check_size(source.data)
    if how == "time":
        return [splits.replay(source.data, 1 / folds)]
    if how == "random":
        return splits.random_folds(source.data, folds, seed)
    if how == "viewers":
        return splits.viewer_folds(source.data, folds, seed)
    if source.lines is None:
        raise BadExperiment("The site's ratings have no file order. Name a data set to split so.")
    return splits.consecutive_folds(source.lines, folds)


def evaluate(
    recipe: Recipe,
    source: Source,
    folds: Sequence[Split],
    *,
    baselines: Sequence[str],
    lists: int,
    dated: bool,
    progress: Progress,
) -> dict[str, Any]:
    surprises = [name for name in baselines if name not in LIST_BASELINES]
    skipped = {name: why for name in surprises if (why := obstacle(name, source.data))}
    feasible = [name for name in baselines if name not in skipped]

    def measure(fold: Split) -> Results:
        evaluator = Evaluator(source.data, fold, lists, dated, source.scale.stars_per_mark)
        return run_fold(
            recipe, evaluator, feasible, lambda stage, at: progress(f"{fold.name}: {stage}", at)
        )

    results = {fold.name: measure(fold) for fold in folds}
    return {
        "recipe": recipe.name,
        "data": _described(source, source.data),
        "dated": dated,
        "skipped": skipped,
        "results": over_folds(list(results.values())),
        "folds": {name: over_folds([own]) for name, own in results.items()},
    }


def evaluate_outsiders(
    recipe: Recipe,
    source: Source,
    evaluator: OutsiderEvaluator,
    *,
    baselines: Sequence[str],
    progress: Progress,
) -> dict[str, Any]:
    _check_size(evaluator.training)
    feasible = [name for name in baselines if name in LIST_BASELINES]
    why = "it knows only the viewers that it was trained on"
    return {
        "recipe": recipe.name,
        "data": _described(source, evaluator.training),
        "cases": {
            "ndcg": len(evaluator.cuts),
            "long": sum(case.is_long for case in evaluator.cuts),
            "taps": len(evaluator.taps),
        },
        "skipped": {name: why for name in baselines if name not in feasible},
        "results": run_fold(recipe, evaluator, feasible, progress),
    }


def _check_size(data: Dataset) -> None:
    if len(data) < FEWEST_RATINGS:
        raise BadExperiment(
            f"An experiment needs at least {FEWEST_RATINGS} ratings, and there are {len(data)}."
        )


def _described(source: Source, data: Dataset) -> dict[str, Any]:
    return {
        "name": source.name,
        "ratings": len(data),
        "viewers": int(np.count_nonzero(data.per_viewer())),
        "films": data.shape[1],
        "scale": [source.scale.low, source.scale.high],
    }
