"""Trains a recipe: fits its signals, then learns to combine them on ratings they never saw."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import joblib
from threadpoolctl import threadpool_limits

from recommender.engine.arrays import Arrays
from recommender.engine.dataset import Dataset
from recommender.engine.errors import CannotTrain
from recommender.engine.parts import Recipe
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.model import Model
from recommender.engine.training import plan
from recommender.engine.training.plan import Step
from recommender.engine.training.report import ENSEMBLE, POPULARITY, Report
from recommender.engine.training.stacking import Fitted, stack_order, stack_stars, unstacked

Progress = Callable[[str, float], None]

FEWEST_RATINGS = 200
MOST_THREADS = 4  # Each holds its own copy of a split, so more would cost much memory.
THREADS = min(MOST_THREADS, joblib.cpu_count())
FITTING_SHARE = 0.6  # of the progress bar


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


def fit_here(recipe: Recipe, data: Dataset, progress: Progress) -> list[Arrays]:
    steps = plan.steps(recipe, len(data))
    fitted = []
    with fitting_pool(steps) as pool:
        results = pool.map(lambda step: step.run(data), steps)
        for done, step in enumerate(steps):
            progress(f"Fitting: {step.signal.build('signals').label}", done / len(steps))
            fitted.append(next(results))
    return fitted


def train(
    recipe: Recipe,
    data: Dataset,
    *,
    progress: Progress = lambda stage, fraction: None,
    fit: Callable[[Recipe, Dataset, Progress], list[Arrays]] = fit_here,
) -> tuple[Model, Report]:
    """`fit` runs `plan.steps`, wherever it likes, and gives their results in order."""
    if len(data) < FEWEST_RATINGS:
        raise CannotTrain(
            f"Training needs at least {FEWEST_RATINGS} ratings, and there are {len(data)}. "
            "Import a community set first."
        )
    recipe = plan.suited(recipe, data)
    sample = data.sampled(recipe.most_ratings)
    fitted = fit(recipe, sample, lambda stage, done: progress(stage, FITTING_SHARE * done))
    model, report = assemble(recipe, sample, fitted, progress)
    return (
        (model, report)
        if sample is data
        else (replace(model, metadata=FilmMetadata.of(data)), report)
    )


def assemble(
    recipe: Recipe, data: Dataset, fitted: list[Arrays], progress: Progress
) -> tuple[Model, Report]:
    """Join the results of `plan.steps`, given in their order, into a model. Uses them up."""
    if recipe.private:
        return _assemble_private(recipe, data, *fitted)
    steps = plan.steps(recipe, len(data))
    for_stars, for_order = (by_split(steps, fitted, question) for question in ("stars", "order"))
    fitted.clear()
    progress("Learning to predict stars", FITTING_SHARE)
    stars, errors = stack_stars(recipe.stars, data, for_stars)
    order = None
    gains: dict[str, float] = {}
    if recipe.order:
        progress("Learning to order picks", 0.7)
        order, gains = stack_order(recipe.order, data, for_order)
    progress("Assembling the model", 0.97)
    model = Model(recipe.name, FilmMetadata.of(data), stars, order)
    labels = dict.fromkeys([ENSEMBLE, POPULARITY, *gains, *errors])
    return model, Report(
        score=gains[ENSEMBLE] if gains else 1 / errors[ENSEMBLE],
        quality={label: {"ndcg": gains.get(label), "rmse": errors.get(label)} for label in labels},
        viewers=int((data.per_viewer() > 0).sum()),
        films=data.shape[1],
        ratings=len(data),
    )


def _assemble_private(recipe: Recipe, data: Dataset, fitted: Arrays) -> tuple[Model, Report]:
    """Built from the signal's noisy arrays alone. A held-out score would leak, so there is none."""
    stars = unstacked(recipe.stars, fitted)
    (released,) = (signal.arrays for signal in stars.signals.values())
    metadata = FilmMetadata.from_totals(data.catalogue, released["counts"], released["usual"])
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
