"""A whole evaluation: every fold of one source, as one JSON-ready report."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from jobs.progress import Progress
from recommender.engine.errors import BadExperiment
from recommender.engine.evaluation import splits
from recommender.engine.evaluation.evaluator import Evaluator, Results, over_folds, run_fold
from recommender.engine.evaluation.splits import Split
from recommender.engine.evaluation.systems import obstacle
from recommender.engine.parts import Recipe
from recommender.engine.training.plan import FEWEST_RATINGS
from recommender.lab.sources import Source

SPLITS = ("random", "file", "time")


def split(source: Source, how: str, folds: int, seed: int) -> list[Split]:
    """Each hides one part in `folds`. A replay is a single split, which hides the last."""
    if len(source.data) < FEWEST_RATINGS:
        raise BadExperiment(
            f"An experiment needs at least {FEWEST_RATINGS} ratings, "
            f"and there are {len(source.data)}."
        )
    if how == "time":
        return [splits.replay(source.data, 1 / folds)]
    if how == "random":
        return splits.random_folds(source.data, folds, seed)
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
    skipped = {name: why for name in baselines if (why := obstacle(name, source.data))}
    feasible = [name for name in baselines if name not in skipped]

    def measure(fold: Split) -> Results:
        evaluator = Evaluator(source.data, fold, lists, dated, source.scale.stars_per_mark)
        return run_fold(
            recipe, evaluator, feasible, lambda stage, at: progress(f"{fold.name}: {stage}", at)
        )

    results = {fold.name: measure(fold) for fold in folds}
    return {
        "recipe": recipe.name,
        "data": {
            "name": source.name,
            "ratings": len(source.data),
            "viewers": int(np.count_nonzero(source.data.per_viewer())),
            "films": source.data.shape[1],
            "scale": [source.scale.low, source.scale.high],
        },
        "dated": dated,
        "skipped": skipped,
        "results": over_folds(list(results.values())),
        "folds": {name: over_folds([own]) for name, own in results.items()},
    }
