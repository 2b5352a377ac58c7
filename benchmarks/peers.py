"""Times Matinee beside cmfrec, LensKit and Surprise, in one run and on the same ratings.

    python -m benchmarks.peers ml-1m/ [--only als svdpp picks] [--rmse 0.856] [--model FOLDER]

This needs the "peers" extra. Errors are on a random fifth of the ratings.
"""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import lenskit
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import trainers
from benchmarks.timing import peak_gigabytes, timed
from benchmarks.trainers import Fitted
from jobs import array_store
from recommender.engine.dataset import Dataset
from recommender.engine.evaluation.splits import random_folds
from recommender.engine.numerics.metrics import rmse
from recommender.engine.recipes import DEFAULT, RECIPES
from recommender.engine.serving.bundle import from_bundle, to_bundle
from recommender.engine.serving.model import Model
from recommender.engine.training.pipeline import train
from recommender.lab.sources import from_files

SWEEPS = (2, 3, 4, 6, 8, 11, 15)
PICKS, ASKERS, ROUNDS = 24, 300, 5
CONTESTS = ("picks", "als", "svdpp")


def error(fitted: Fitted, known: Dataset, hidden: Dataset) -> float:
    predicted = np.nan_to_num(fitted.predict(hidden), nan=known.mean)
    return rmse(predicted.clip(known.stars.min(), known.stars.max()), hidden.stars)


def als(known: Dataset, hidden: Dataset, target: float) -> None:
    """Each trainer is timed at the fewest sweeps that reach the target, as the best of three."""
    print(f"ALS with {trainers.ALS_RANK} factors, to RMSE {target}")
    seconds = {}
    for name, fit in trainers.ALS.items():
        for sweeps in SWEEPS:
            if (reached := error(fit(known, sweeps), known, hidden)) <= target:
                break
        seconds[name] = min(fit(known, sweeps).seconds for _ in range(3))
        missed = ", which misses the target" if reached > target else ""
        print(f"  {name:9}{seconds[name]:7.2f} s, {sweeps} sweeps, RMSE {reached:.4f}{missed}")
    ours = seconds.pop("Matinee")
    print(f"  The faster peer takes {min(seconds.values()) / ours:.1f} times as long.")


def svdpp(known: Dataset, hidden: Dataset, epochs: int) -> None:
    print(f"SVD++ with {trainers.SVDPP_RANK} factors, {epochs} epochs")
    trainers.our_svdpp(known, 1)  # Compiles it.
    seconds = []
    for name, fit in ("Matinee", trainers.our_svdpp), ("Surprise", trainers.surprise_svdpp):
        fitted = fit(known, epochs)
        seconds.append(fitted.seconds / epochs)
        print(f"  {name:9}{seconds[-1]:7.3f} s an epoch, RMSE {error(fitted, known, hidden):.4f}")
    print(f"  Surprise takes {seconds[1] / seconds[0]:.0f} times as long.")


def train_default(data: Dataset, folder: Path) -> None:
    seconds, (model, _) = timed(train, RECIPES[DEFAULT], data)
    print(f"Default training: {seconds:.0f} s; the process peaked at {peak_gigabytes():.1f} GB")
    folder.mkdir(parents=True)
    with (folder / "model.tar").open("wb") as file:
        array_store.write(file, to_bundle(model))


def default_model(data: Dataset, folder: Path) -> Model:
    """As on a site: trained by another process, then read from its files and warmed."""
    if not folder.exists():
        # A process that has trained is left slower at serving, by about a sixth.
        with ProcessPoolExecutor(1, get_context("spawn")) as trainer:
            trainer.submit(train_default, data, folder).result()
    with (folder / "model.tar").open("rb") as file:
        model = from_bundle(array_store.read(file))
    model.warm_up()
    return model


def picks(data: Dataset, model: Model) -> None:
    """Matinee starts from each viewer's ratings; LensKit from what it learned of that viewer."""

    viewers = np.random.default_rng(0).permutation(data.shape[0])[:ASKERS].tolist()
    histories = {viewer: data.viewer(viewer) for viewer in viewers}

    def explained(viewer: int) -> object:
        recommender = model.recommender_for(histories[viewer])
        return recommender.explain(recommender.top(PICKS))

    systems: dict[str, Callable[[int], object]] = {"Matinee": explained}
    for name, pipeline in trainers.lenskit_pipelines(data).items():
        systems[f"LensKit {name}"] = partial(lenskit.recommend, pipeline, n=PICKS)
    seconds: dict[str, list[float]] = {name: [] for name in systems}
    for _ in range(ROUNDS):  # They take turns, so that a slow spell of the machine falls on all.
        for name, ask in systems.items():
            # A web process has one thread for its arithmetic; LensKit keeps its own.
            with threadpool_limits(1 if ask is explained else None):
                seconds[name] += [timed(ask, viewer)[0] for viewer in viewers]
    print(f"{PICKS} picks, as the median over {len(viewers)} viewers")
    medians = [statistics.median(own) for own in seconds.values()]
    for name, median in zip(systems, medians, strict=True):
        print(f"  {name:18}{1000 * median:7.2f} ms")
    print(f"  Matinee takes {medians[0] / sum(medians[1:]):.2f} times as long as the three.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--only", nargs="+", choices=CONTESTS, default=CONTESTS)
    parser.add_argument("--rmse", type=float, default=0.856, help="the error that ALS must reach")
    parser.add_argument("--epochs", type=int, default=20, help="of SVD++")
    parser.add_argument("--model", type=Path, help="keeps the default model between runs")
    options = parser.parse_args()

    data = from_files(options.dataset).data
    fold = random_folds(data, 5, seed=0)[0]
    known, hidden = fold.training(data), data.where(fold.hidden)
    if "picks" in options.only:
        with tempfile.TemporaryDirectory() as scratch:
            picks(data, default_model(data, options.model or Path(scratch) / "model"))
    if "als" in options.only:
        als(known, hidden, options.rmse)
    if "svdpp" in options.only:
        svdpp(known, hidden, options.epochs)


if __name__ == "__main__":
    main()
