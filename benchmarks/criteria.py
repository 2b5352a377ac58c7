"""Repeats the experiment of Hassan and Hamada (2016): overall stars from the true criteria.

    python -m benchmarks.criteria yahoo-movies/

The figures are means over four folds, each of which trains on 75% of the ratings.
"""

import sys
from pathlib import Path

import numpy as np

from recommender.engine.data.scale import CRITERIA_COUNT
from recommender.engine.evaluation.splits import random_folds
from recommender.engine.numerics import aggregation
from recommender.lab.sources import from_files

NETWORKS = {"Adaline": 0, "One hidden layer": CRITERIA_COUNT}


def main(path: str) -> None:

    data = from_files(Path(path)).data
    if data.criteria is None:
        sys.exit("This set has no criteria scores.")
    for label, units in NETWORKS.items():
        correlations, errors = [], []
        for fold in random_folds(data, 4, seed=0):
            criteria, stars = aggregation.complete(data.where(fold.hidden))
            predicted = aggregation.predict(aggregation.learn(fold.training(data), units), criteria)
            correlations.append(np.corrcoef(predicted, stars)[0, 1])
            errors.append(np.mean(((predicted - stars) / aggregation.STARS_PER_UNIT) ** 2) / 2)
        print(f"{label:17} correlation {np.mean(correlations):.4f}, half MSE {np.mean(errors):.5f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
