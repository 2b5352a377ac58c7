"""Trains a recipe: fits its signals, then learns to combine them on ratings they never saw."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_limits

from recommender.engine import plan
from recommender.engine.arrays import Arrays
from recommender.engine.dataset import Dataset
from recommender.engine.errors import CannotTrain
from recommender.engine.facts import Facts
from recommender.engine.model import Model
from recommender.engine.parts import Recipe
from recommender.engine.plan import Step
from recommender.engine.report import ENSEMBLE, POPULARITY, Report
from recommender.engine.stacking import stack_order, stack_stars

Progress = Callable[[str, float], None]

FEWEST_RATINGS = 200
MOST_THREADS = 4  # Each holds its own copy of a split, so more would cost much memory.
FITTING_SHARE = 0.6  # of the progress bar


def train(
    recipe: Recipe, data: Dataset, *, progress: Progress = lambda stage, fraction: None
) -> tuple[Model, Report]:
    if len(data) < FEWEST_RATINGS:
        raise CannotTrain(
            f"Training needs at least {FEWEST_RATINGS} ratings, and there are {len(data)}. "
            "Import a community set first."
        )
    recipe = plan.suited(recipe, data)
    steps = plan.steps(recipe, len(data))
    # Building the signals first loads their libraries, so that the thread limit reaches them.
    labels = [step.signal.build("signals").label for step in steps]
    fitted = []
    threads = min(MOST_THREADS, os.cpu_count() or 1)
    with threadpool_limits(1), ThreadPoolExecutor(threads, initializer=_one_core) as pool:
        results = pool.map(lambda step: step.run(data), steps)
        try:
            for done, label in enumerate(labels):
                progress(f"Fitting: {label}", FITTING_SHARE * done / len(steps))
                fitted.append(next(results))
        finally:
            pool.shutdown(cancel_futures=True)
    return assemble(recipe, data, fitted, progress)


def assemble(
    recipe: Recipe, data: Dataset, fitted: list[Arrays], progress: Progress
) -> tuple[Model, Report]:
    """Join the results of `plan.steps`, given in their order, into a model."""
    results = list(zip(plan.steps(recipe, len(data)), fitted, strict=True))
    progress("Learning to predict stars", FITTING_SHARE)
    stars, errors = stack_stars(recipe.stars, data, _by_split(results, "stars"))
    order, gains = None, {}
    if recipe.order:
        progress("Learning to order picks", 0.7)
        order, gains = stack_order(recipe.order, data, _by_split(results, "order"))
    progress("Assembling the model", 0.97)
    model = Model(recipe.name, Facts.of(data), stars, order)
    labels = dict.fromkeys([ENSEMBLE, POPULARITY, *gains, *errors])
    return model, Report(
        score=gains[ENSEMBLE] if gains else 1 / errors[ENSEMBLE],
        quality={label: {"ndcg": gains.get(label), "rmse": errors.get(label)} for label in labels},
        viewers=data.shape[0],
        films=data.shape[1],
        ratings=len(data),
    )


def _by_split(results: list[tuple[Step, Arrays]], question: str) -> Mapping[object, Arrays]:
    merged: dict[object, Arrays] = {}
    for step, arrays in results:
        if step.question == question:
            merged[step.split] = {**merged.get(step.split, {}), **arrays}
    return merged


def _one_core() -> None:
    """OpenMP's limit is per thread, so each worker thread must set its own."""
    threadpool_limits(1, user_api="openmp")
