"""Gives each clear taste its share of a list.

A score favours what suits them all, and period dramas and horror films share only the canon.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from recommender.engine.arrays import Ints, Mask, best
from recommender.engine.history import History
from recommender.engine.serving.likeness import Likeness

LATEST_LIKES = 40  # in which tastes are looked for
FEWEST_FILMS, LEAST_SHARE = 3, 0.2  # of those likes, for a taste to be clear
LEAST_COVERED = 0.6  # of them, by the tastes together. Any viewing has a few knots by chance.
# Shares of the bar for two films to be alike: the mean within a taste, and between two tastes.
COHESION, SEPARATION = 0.85, 0.5
CLOSEST = 20  # films that are of a taste's kind. The canon, a little like all, lies beyond.
RESERVED = 0.8  # of a taste's share of the likes, which is its share of a list


@dataclass(frozen=True)
class Taste:
    films: Mask  # those of its kind, in the whole catalogue
    share: float  # of a list


def clear_tastes(likeness: Likeness, history: History, eligible: Mask) -> list[Taste]:
    """By average-linkage clustering of the likes. One taste, or close ones, need no help."""
    likes = np.unique(history.films[history.liked][-LATEST_LIKES:])
    if len(likes) < 2 * FEWEST_FILMS:
        return []
    between, bar = likeness.between(likes, likes), COHESION * likeness.alike
    distances = squareform(between.max() - between, checks=False)
    labels = fcluster(linkage(distances, "average"), between.max() - bar, "distance")
    clusters = [likes[labels == label] for label in np.unique(labels)]
    clear = [own for own in clusters if len(own) >= max(FEWEST_FILMS, LEAST_SHARE * len(likes))]
    if sum(map(len, clear)) < LEAST_COVERED * len(likes):
        return []
    if all(
        likeness.between(*pair).mean() > SEPARATION * likeness.alike
        for pair in combinations(clear, 2)
    ):
        return []

    def of_its_kind(own: Ints) -> Mask:
        closeness = likeness.to_all(own)
        alike = np.flatnonzero(eligible & (closeness >= bar))
        films = np.zeros_like(eligible)
        films[alike[best(closeness[alike], CLOSEST)]] = True
        return films

    return [Taste(of_its_kind(own), RESERVED * len(own) / len(likes)) for own in clear]


def shared_out(
    ranked: Iterable[int], tastes: Sequence[Taste], theirs: Sequence[Iterator[int]]
) -> Iterator[int]:
    """`ranked`, except that a taste which has fallen behind its share puts in its own next film."""
    ranked, given = iter(ranked), set[int]()
    owed = np.zeros(len(tastes))
    while True:
        owed += [taste.share for taste in tastes]
        behind = [theirs[number] for number in np.argsort(-owed) if owed[number] > 0.5]
        row = next((row for rows in (*behind, ranked) for row in rows if row not in given), None)
        if row is None:
            return
        given.add(row)
        owed -= [taste.films[row] for taste in tastes]
        yield row
