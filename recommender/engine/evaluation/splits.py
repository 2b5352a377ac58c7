"""Ways to hide ratings from training, and the questions that the hidden ones then answer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.data.scale import DAY, YEAR
from recommender.engine.dataset import Dataset
from recommender.engine.errors import BadExperiment
from recommender.engine.history import Viewer
from recommender.engine.numerics.metrics import TOP

MOST_UNDATED = 0.5  # of the ratings that a replay hides
NEWCOMER = 5  # ratings after which a replay first returns to a viewer who began with none
HORIZON = 50  # the ratings that an outsider's picks are judged on
DELAY = 100 * YEAR // DAY * DAY  # puts an outsider's ratings after those of any set


@dataclass(frozen=True)
class Case:
    """One question. `known` and `asked` are positions in the data set, and never overlap."""

    viewer: int
    known: Ints
    asked: Ints
    outsider: bool = False

    def as_viewer(self, data: Dataset) -> Viewer:
        return replace(data.viewer(self.viewer, self.known), times=self.times(data, self.known))

    def times(self, data: Dataset, positions: Ints) -> Floats:
        """Like a member, an outsider lives after the set ends and dates films by the day."""
        times = data.times[positions]
        return times // DAY * DAY + DELAY if self.outsider else times


@dataclass(frozen=True)
class Split:
    name: str
    hidden: Mask
    in_time: bool = False
    outsiders: bool = False  # It hides whole viewers.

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
            if self.outsiders:
                # Within a day, the order is that of some site's screens, which is no use to learn.
                shuffled = np.random.default_rng(viewer).permutation(own)
                days = np.fmax(data.times[shuffled] // DAY, -np.inf)
                own = shuffled[np.argsort(days, kind="stable")]
            # The history grows as it would on the site, while the model stays as it was.
            step = HORIZON if self.outsiders else TOP
            first = len(known) + (step if len(known) else NEWCOMER)
            for start, end in pairwise([len(known), *range(first, len(own), step), len(own)]):
                yield Case(viewer, own[:start], own[start:end], self.outsiders)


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


def viewer_folds(data: Dataset, count: int, seed: int) -> list[Split]:
    viewers, places = np.unique(data.viewers, return_inverse=True)
    if count > len(viewers):
        raise BadExperiment(f"{len(viewers)} viewers cannot fill {count} folds.")
    folds = np.random.default_rng([seed, count]).permutation(len(viewers))[places] % count
    return [
        Split(f"fold {fold + 1}", folds == fold, in_time=True, outsiders=True)
        for fold in range(count)
    ]


def replay(data: Dataset, share: float) -> Split:
    """Hides the newest `share` of the ratings. Those with no time count as the oldest."""
    hidden = data.age < share
    if not hidden.any() or np.isnan(data.times[hidden]).mean() > MOST_UNDATED:
        raise BadExperiment("Too few of these ratings have a time for a replay.")
    return Split("replay", hidden, in_time=True)
