"""Searches one blend's settings with Optuna's tree-structured Parzen estimator."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from recommender.engine.errors import BadExperiment, CannotTrain
from recommender.engine.evaluation import variations
from recommender.engine.evaluation.evaluator import ALL, Evaluator, fit
from recommender.engine.evaluation.systems import Trained
from recommender.engine.parts import Recipe
from recommender.engine.training.pipeline import Progress
from recommender.engine.training.report import ENSEMBLE

Settings = dict[str, float]

# Searched unless others are named. Sweeps, steps and the like are left alone, since a search
# that ignores time would only ever ask for more.
USUAL = {
    *("clusters", "decay", "depth", "doubt", "dropout", "half_life", "hidden", "least_leaf_weight"),
    *("memory", "neighbours", "rank", "rate", "ridge", "sharpness", "shrinkage", "size"),
}
REACH = 2.5  # Each setting may be multiplied or divided by this much.
RANDOM_TRIALS = 5  # before the estimator takes over


@dataclass(frozen=True)
class Best:
    settings: Settings  # empty if nothing beat the starting point
    before: float
    after: float


def starting_point(recipe: Recipe, blend: str, names: Collection[str] = ()) -> Settings:
    """The settings to search, by their full names, at their present values."""
    if blend not in variations.blends_of(recipe):
        raise BadExperiment(f"{recipe.name} orders films by their stars, so tune those.")
    everything = variations.settings_of(recipe)
    if any(name.endswith(".epsilon") for name in everything):
        raise BadExperiment("Settings fitted to the ratings would void the privacy guarantee.")
    numbers = {
        name: value
        for name, value in everything.items()
        if name.startswith(f"{blend}.") and type(value) in (int, float) and value > 0
    }
    named = [full for name in names for full in variations.full_names(name, numbers, "setting")]
    usual = [name for name in numbers if name.rpartition(".")[2] in USUAL]
    if not named and not usual:
        raise BadExperiment(f"Name the settings to search, from: {', '.join(numbers)}.")
    return {name: numbers[name] for name in named or usual}


def bounds(value: float) -> tuple[float, float]:
    if isinstance(value, int):
        return max(1, math.floor(value / REACH)), math.ceil(value * REACH)
    # A number below one may be a share, so it stays below one.
    return value / REACH, value * REACH if value >= 1 else min(value * REACH, (1 + value) / 2)


def score(recipe: Recipe, blend: str, evaluator: Evaluator) -> float:
    """RMSE for the blend of stars, NDCG for that of order."""
    system = Trained(fit(recipe, evaluator, lambda stage, done: None))
    with threadpool_limits(1):
        if blend == "stars":
            return evaluator.measure_stars(system, lambda done: None)[ENSEMBLE][ALL]["rmse"]
        if figures := evaluator.measure_lists(system, lambda done: None)[ALL]:
            return figures["ndcg"]
    raise BadExperiment("None of the hidden ratings is a like, so no list can be judged.")


def search(
    recipe: Recipe,
    blend: str,
    start: Mapping[str, float],
    validation: Evaluator,
    *,
    trials: int,
    seed: int,
    progress: Progress,
) -> Best:
    """The first trial is the starting point, so the best is never worse than that."""
    import optuna

    def objective(trial: optuna.Trial) -> float:
        progress("Searching", trial.number / trials)
        settings = {
            name: trial.suggest_int(name, *map(int, bounds(value)), log=True)
            if isinstance(value, int)
            else trial.suggest_float(name, *bounds(value), log=True)
            for name, value in start.items()
        }
        return score(variations.with_settings(recipe, settings), blend, validation)

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(
        direction="minimize" if blend == "stars" else "maximize",
        sampler=optuna.samplers.TPESampler(seed=seed, n_startup_trials=RANDOM_TRIALS),
    )
    study.enqueue_trial(dict(start))
    study.optimize(objective, n_trials=1)
    before = study.best_value
    # Settings that a signal refuses, or diverges with, are a lost trial, not a lost search.
    study.optimize(objective, n_trials=trials - 1, catch=(BadExperiment, CannotTrain))
    progress("Searching", 1)
    return Best(study.best_params if study.best_value != before else {}, before, study.best_value)
