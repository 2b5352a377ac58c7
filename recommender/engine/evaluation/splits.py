"""Ways to hide ratings from training, and the questions that the hidden ones then answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from recommender.engine.arrays import Ints, Mask
from recommender.engine.dataset import Dataset
from recommender.engine.errors import BadExperiment
from recommender.engine.history import Viewer
from recommender.engine.numerics.metrics import TOP

MOST_UNDATED = 0.5  # of the ratings that a replay hides
NEWCOMER = 5  # ratings after which a replay first returns to a viewer who began with none


@dataclass(frozen=True)
class Case:
    """One question. `known` and `asked` are positions in the data set, and never overlap."""

    viewer: int
    known: Ints
    asked: Ints

    def as_viewer(self, data: Dataset) -> Viewer:
        return data.viewer(self.viewer, self.known)


@dataclass(frozen=True)
class Split:
    name: str
    hidden: Mask
    in_time: bool = False

    def training(self, data: Dataset) -> Dataset:
        """All that any system may learn from."""
        return data.where(~self.hidden)

    def cases(self, data: Dataset) -> Iterator[Case]:
        """Between them, they ask about each hidden rating once."""
        for viewer in np.unique(data.viewers[self.hidden]).tolist():
            own = np.arange(data.starts[viewer], data.starts[viewer + 1])
            known, hidden = own[~self.hidden[own]], own[self.hidden[own]]
            if not self.in_time:
                yield Case(viewer, known, hidden)
                continue
            # The history grows as it would on the site, while the model stays as it was.
            first = len(known) + (TOP if len(known) else NEWCOMER)
            for start, end in pairwise([len(known), *range(first, len(own), TOP), len(own)]):
                yield Case(viewer, own[:start], own[start:end])


def consecutive_folds(places: Ints, count: int) -> list[Split]:
    """Equal stretches of a list in which rating n stands at `places[n]`."""
    if count > len(places):
        raise BadExperiment(f"{len(places)} ratings cannot fill {count} folds.")
    folds = places.astype(np.int64) * count // len(places)
    return [Split(f"fold {fold + 1}", folds == fold) for fold in range(count)]


def random_folds(data: Dataset, count: int, seed: int) -> list[Split]:
    # A stream of its own: training draws its inner folds from plain small seeds.
    random = np.random.default_rng([seed, count])
    return consecutive_folds(random.permutation(len(data)), count)


def replay(data: Dataset, share: float) -> Split:
    """Hides the newest `share` of the ratings. Those with no time count as the oldest."""
    hidden = data.age < share
    if not hidden.any() or np.isnan(data.times[hidden]).mean() > MOST_UNDATED:
        raise BadExperiment("Too few of these ratings have a time for a replay.")
    return Split("replay", hidden, in_time=True)
