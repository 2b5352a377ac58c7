"""Measures what pruning and int8 weights do to the stars networks' size, speed and error.

    python -m benchmarks.compression ml-100k/ [--speed]

Each network is trained once, on four fifths of the ratings, and then stored in several ways.
--speed also times the scoring of every film for one viewer, and needs an idle machine.
"""

import sys
import timeit
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from recommender.engine.data.scale import HIGHEST, LOWEST
from recommender.engine.dataset import Dataset
from recommender.engine.evaluation.splits import random_folds
from recommender.engine.numerics.compression import compress
from recommender.engine.numerics.metrics import rmse
from recommender.engine.parts import use
from recommender.engine.signals.base import Signal
from recommender.lab.sources import from_files

NETWORKS = ("ncf_stars", "rnn_stars", "multitask")
STORAGE = {
    "float32": (0.0, False),
    "int8": (0.0, True),
    "50% pruned": (0.5, False),
    "80% pruned": (0.8, False),
}


def error(signal: Signal, known: Dataset, hidden: Dataset) -> float:
    predicted = [
        signal.score(known.history(viewer), hidden.history(viewer).films)[0, :, 0]
        for viewer in np.unique(hidden.viewers)
    ]
    return rmse(np.concatenate(predicted).clip(LOWEST, HIGHEST), hidden.stars)


def main(path: str, speed: bool) -> None:

    torch.set_num_threads(1)
    data = from_files(Path(path)).data
    fold = random_folds(data, 5, seed=0)[0]
    known, hidden = fold.training(data), data.where(fold.hidden)
    print(f"{'':22} {'kB':>6} {'zipped':>6} {'RMSE':>7}")
    for name in NETWORKS:
        trained = use(name, int8=False).build("signals").fit(known)
        for label, (pruned, int8) in STORAGE.items():
            signal = replace(trained, arrays=compress(trained.arrays, pruned=pruned, int8=int8))
            stored = b"".join(array.tobytes() for array in signal.arrays.values())
            everything = partial(signal.score, known.history(0), np.arange(data.shape[1]))
            print(
                f"{name:10} {label:11} {len(stored) / 1e3:6.0f}",
                f"{len(zlib.compress(stored)) / 1e3:6.0f} {error(signal, known, hidden):7.4f}",
                f"{min(timeit.repeat(everything, number=1, repeat=50)) * 1e3:6.2f} ms"
                if speed
                else "",
            )


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--speed"]):
        sys.exit(__doc__)
    main(sys.argv[1], speed="--speed" in sys.argv)
