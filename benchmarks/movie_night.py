"""Measures whether movie night serves the less happy of two people better than their own lists.

    python -m benchmarks.movie_night DIR

The default recipe is trained without each rater's latest ratings. Random pairs of raters then get
three lists of ten films that neither has rated: each one's own, and movie night's. A person's
happiness with a list is how many of its films they went on to like, less how many they found duds.
"""

import sys
from pathlib import Path

import numpy as np

from recommender.engine.arrays import Floats, Mask
from recommender.engine.data.scale import DUD
from recommender.engine.dataset import Dataset
from recommender.engine.recipes import DEFAULT, RECIPES
from recommender.engine.serving.group import Attendee, choose_together
from recommender.engine.serving.model import Model
from recommender.engine.training.pipeline import train
from recommender.lab.sources import from_files

HIDDEN_SHARE = 0.4
FEWEST_LIKES = 10  # hidden ones; with fewer, nearly every list scores nothing
PAIRS = 500
LENGTH = 10


def latest(data: Dataset) -> Mask:
    return data.places >= (1 - HIDDEN_SHARE) * data.per_viewer()[data.viewers]


def happiness(model: Model, data: Dataset, hidden: Mask) -> Floats:
    """Pairs × lists (one's own, the other's, movie night's) × the two people."""

    known, later, ids = data.where(~hidden), data.where(hidden), data.catalogue.ids
    verdicts = later.matrix(later.liked.astype(int) - (later.stars <= DUD))
    raters = np.flatnonzero(later.per_viewer(later.liked) >= FEWEST_LIKES)
    random, results = np.random.default_rng(0), []
    for _ in range(PAIRS):
        pair = random.choice(raters, 2, replace=False)
        people = [
            Attendee(viewer, model.recommender_for(viewer)) for viewer in map(known.viewer, pair)
        ]
        unseen = np.setdiff1d(ids, np.concatenate([each.viewer.film_ids for each in people]))
        lists = [each.recommender.top(LENGTH, among=unseen) for each in people]
        lists.append([each.film_id for each in choose_together(model, people, LENGTH, ids)])
        theirs = verdicts[pair].toarray()
        results.append([theirs[:, np.searchsorted(ids, films)].sum(axis=1) for films in lists])
    return np.array(results)


def report(results: Floats) -> None:
    worse = results.min(axis=2)
    print(f"{'List':16}{'Less happy':>12}{'Mean of two':>13}{'Both above 0':>14}{'Night adds':>20}")
    for at, name in enumerate(["First's own", "Second's own", "Movie night"]):
        gain = worse[:, 2] - worse[:, at]
        margin = 1.96 * gain.std() / np.sqrt(len(gain))
        print(
            f"{name:16}{worse[:, at].mean():12.2f}{results[:, at].mean():13.2f}"
            f"{(worse[:, at] > 0).mean():14.0%}{gain.mean():13.2f} ± {margin:.2f}"
        )


def main(folder: Path) -> None:

    data = from_files(folder).data
    hidden = latest(data)
    model, _ = train(RECIPES[DEFAULT], data.where(~hidden))
    report(happiness(model, data, hidden))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
