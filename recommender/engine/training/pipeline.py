"""Trains a recipe: fits its signals, then learns to combine them on ratings they never saw."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from threadpoolctl import threadpool_limits

from recommender.engine.arrays import Arrays
from recommender.engine.dataset import Dataset
from recommender.engine.parts import Recipe
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.model import Model
from recommender.engine.serving.standards import Releases
from recommender.engine.training.calibration import calibrate, hit_rates
from recommender.engine.training.plan import QUESTIONS, Plan, Step, make_plan
from recommender.engine.training.report import ENSEMBLE, POPULARITY, Report
from recommender.engine.training.stacking import Fitted, stack_order, stack_stars, unstacked

Progress = Callable[[str, float], None]

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
THREADS = min(CORES, 4)  # Each holds its own copy of a split, so more would cost much memory.
# Places on the progress bar, at which these stages begin.
STACKING_STARS, STACKING_ORDER, ASSEMBLING = 0.6, 0.7, 0.97


def train(
    recipe: Recipe, data: Dataset, *, progress: Progress = lambda stage, fraction: None
) -> tuple[Model, Report]:
    """All in this process. A site takes the same three stages, and shares out the second."""
    plan = make_plan(recipe, data)
    fitted = fit_steps(plan, progress)
    return assemble(plan, fitted, data, progress)


def fit_steps(plan: Plan, progress: Progress) -> list[Arrays]:
    fitted: list[Arrays] = []
    with fitting_pool(plan.steps) as pool:
        results = pool.map(lambda step: step.run(plan.sample), plan.steps)
        for step in plan.steps:
            progress(*fitting_stage(plan, step, done=len(fitted)))
            fitted.append(next(results))
    return fitted


def assemble(
    plan: Plan, fitted: list[Arrays], data: Dataset, progress: Progress
) -> tuple[Model, Report]:
    """Join the steps' results, given in their order, into a model. Empties `fitted`."""
    recipe, sample = plan.recipe, plan.sample
    if recipe.private:
        return _assemble_private(recipe, sample, *fitted)
    for_stars, for_order = (by_split(plan.steps, fitted, question) for question in QUESTIONS)
    fitted.clear()
    progress("Learning to predict stars", STACKING_STARS)
    stars, errors, held_out = stack_stars(recipe.stars, sample, for_stars)
    calibration = calibrate(*held_out)
    order = None
    gains: dict[str, float] = {}
    if recipe.order:
        progress("Learning to order picks", STACKING_ORDER)
        order, gains = stack_order(recipe.order, sample, for_order)
    progress("Assembling the model", ASSEMBLING)
    model = Model(recipe.name, FilmMetadata.of(data), stars, order, Releases.of(data), calibration)
    labels = dict.fromkeys([ENSEMBLE, POPULARITY, *gains, *errors])
    return model, Report(
        score=gains[ENSEMBLE] if gains else 1 / errors[ENSEMBLE],
        quality={label: {"ndcg": gains.get(label), "rmse": errors.get(label)} for label in labels},
        viewers=int((sample.per_viewer() > 0).sum()),
        films=sample.shape[1],
        ratings=len(sample),
        verdicts=hit_rates(calibration, *held_out),
    )


def fitting_stage(plan: Plan, step: Step, done: int) -> tuple[str, float]:
    return f"Fitting: {step.label}", STACKING_STARS * done / len(plan.steps)


@contextmanager
def fitting_pool(steps: Sequence[Step]) -> Iterator[ThreadPoolExecutor]:
    """Threads of one core each, for running these steps."""
    for step in steps:
        step.signal.build("signals")  # Loads its libraries, so that the thread limit reaches them.
    pool = ThreadPoolExecutor(THREADS, initializer=_one_core)
    with threadpool_limits(1):
        try:
            yield pool
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _assemble_private(recipe: Recipe, data: Dataset, fitted: Arrays) -> tuple[Model, Report]:
    """Built from the signal's noisy arrays alone. A held-out score would leak, so there is none."""
    stars = unstacked(recipe.stars, fitted)
    (released,) = (signal.arrays for signal in stars.signals.values())
    metadata = FilmMetadata.from_totals(data.catalogue, released["counts"], released["film_means"])
    report = Report(None, {}, viewers=data.shape[0], films=data.shape[1], ratings=len(data))
    return Model(recipe.name, metadata, stars, None), report


def by_split(steps: Sequence[Step], fitted: Sequence[Arrays], question: str) -> Fitted:
    merged: Fitted = {}
    for step, arrays in zip(steps, fitted, strict=True):
        if step.question == question:
            merged[step.split] = {**merged.get(step.split, {}), **arrays}
    return merged


def _one_core() -> None:
    """OpenMP's limit is per thread, so each worker thread must set its own."""
    threadpool_limits(1, user_api="openmp")
