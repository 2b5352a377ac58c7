"""Well-known ways to order films, at several settings, of which an evaluation reports the best."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import linalg

from recommender.engine.arrays import Floats, Ints, best
from recommender.engine.data.scale import LIKED
from recommender.engine.dataset import Dataset
from recommender.engine.evaluation.systems import ByName, first_unseen
from recommender.engine.history import Viewer
from recommender.engine.numerics.metrics import TOP

TREND_HALF_LIVES = (0.02, 0.05, 0.2, 0.5)  # as shares of all ratings
PENALTIES = (30, 100, 300, 1000, 3000)
HEAD = 4000  # films. EASE holds three dense tables of them, at 64 MB each.
# These are a yardstick, so they do not follow the engine's own settings.
NOT_LIKED, LASTING_WEIGHT, HISTORY_HALF_LIFE = 0.4, 0.25, 15


@dataclass(frozen=True)
class ListBaseline:
    name: str
    setting: float
    training: Dataset
    ranked: Callable[[Viewer], Ints]  # rows of the catalogue, best first

    def stars(self, row: int, viewer: Viewer, films: Ints, when: Floats | None) -> ByName:
        return {}

    def picks(self, row: int, viewer: Viewer) -> Ints:
        return first_unseen(self.ranked(viewer), viewer, self.training)


def trending(name: str, training: Dataset) -> Iterator[ListBaseline]:
    """The most liked films, with the newest likes counting most."""
    for half_life in TREND_HALF_LIVES:
        ranked = best(training.per_film(training.liked * training.recency(half_life)), HEAD)
        yield ListBaseline(name, half_life, training, partial(_same_for_all, ranked))


def ease(name: str, training: Dataset, *, graded: bool) -> Iterator[ListBaseline]:
    """Steck (2019), on likes; or `graded`, with every rating counting and the latest most."""
    interest = _interest(training.stars, graded)
    head = best(training.per_film(interest), HEAD)  # in this order, ties go to the most liked
    matrix = training.matrix(interest)[:, head]
    gram = (matrix.T @ matrix).toarray()
    for penalty in PENALTIES:
        weights = gram.copy(order="F")
        weights[np.diag_indices_from(weights)] += penalty
        weights = linalg.inv(weights, overwrite_a=True, assume_a="pos").T
        weights /= -np.diag(weights)
        ranked = partial(_by_ease, training.catalogue.ids[head], head, weights, graded)
        yield ListBaseline(name, penalty, training, ranked)


def _same_for_all(ranked: Ints, viewer: Viewer) -> Ints:
    return ranked


def _by_ease(head_ids: Ints, head: Ints, weights: Floats, graded: bool, viewer: Viewer) -> Ints:
    interest = _interest(viewer.stars, graded)
    if graded:
        interest *= LASTING_WEIGHT + np.exp2(-np.arange(len(interest))[::-1] / HISTORY_HALF_LIFE)
    _, own, slots = np.intersect1d(viewer.film_ids, head_ids, return_indices=True)
    return head[best(interest[own] @ weights[slots], len(own) + TOP)]


def _interest(stars: Floats, graded: bool) -> Floats:
    return np.where(stars >= LIKED, np.float32(1), np.float32(NOT_LIKED * graded))


LIST_BASELINES: dict[str, Callable[[str, Dataset], Iterator[ListBaseline]]] = {
    "Trending": trending,
    "EASE": partial(ease, graded=False),
    "RecentEASE": partial(ease, graded=True),
}
