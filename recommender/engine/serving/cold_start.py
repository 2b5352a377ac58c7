"""Item cold start: films that no one has rated are known by their genres and makers alone.

One that is newer than the model counts in a history through a proxy like it.
"""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.data.labels import Labels
from recommender.engine.data.scale import DUD
from recommender.engine.history import History
from recommender.engine.serving.film_metadata import FilmMetadata

# A film's "genres", "directors" and "cast".
Attributes: TypeAlias = Mapping[str, Sequence[str]]

ATTRIBUTES = {"genres": 1.0, "directors": 0.6, "cast": 0.4}  # with their weights
POPULARITY_WEIGHT = 0.03  # The model knows more about a film with many ratings.
MOST_PROXIES = 20  # the latest; each costs a pass over the catalogue


def rows_or_proxies(
    metadata: FilmMetadata, film_ids: Ints, new_films: Mapping[int, Attributes]
) -> Ints:
    """Each film's row or its proxy's; -1 where it has neither."""
    rows = metadata.rows(film_ids)
    for position in np.flatnonzero(rows < 0)[-MOST_PROXIES:]:
        if attributes := new_films.get(int(film_ids[position])):
            rows[position] = _proxy(metadata, attributes)
    return rows


class Affinity:
    """How well a film's genres and makers match those of the films that a viewer liked."""

    def __init__(self, metadata: FilmMetadata, history: History, genres: Sequence[str]) -> None:
        votes = history.interest - (history.stars <= DUD)
        self._labels: dict[str, Labels] = {kind: getattr(metadata, kind) for kind in ATTRIBUTES}
        totals = {kind: votes @ own.matrix[history.films] for kind, own in self._labels.items()}
        totals["genres"][metadata.genres.find(genres)] += 1
        # A genre counts beside the viewer's favourite, and a person fully after a few films.
        totals["genres"] /= np.abs(totals["genres"]).max(initial=1)
        self._worths = {kind: ATTRIBUTES[kind] * np.tanh(own) for kind, own in totals.items()}

    def of_rows(self, rows: Ints) -> Floats:
        each = [
            own.matrix[rows] @ self._worths[kind] / np.sqrt(own.totals[rows].clip(min=1))
            for kind, own in self._labels.items()
        ]
        return np.sum(each, axis=0)

    def of_attributes(self, attributes: Attributes) -> float:
        return sum(
            float(self._worths[kind][own.find(attributes[kind])].sum())
            / max(len(attributes[kind]), 1) ** 0.5
            for kind, own in self._labels.items()
        )


def _proxy(metadata: FilmMetadata, attributes: Attributes) -> int:
    similarity = np.zeros(len(metadata))
    for kind, weight in ATTRIBUTES.items():
        labels: Labels = getattr(metadata, kind)
        similarity += weight * labels.overlap(labels.find(attributes[kind]), len(attributes[kind]))
    if not similarity.any():
        return -1
    return int(
        np.argmax(similarity + POPULARITY_WEIGHT * np.log1p(metadata.counts) * (similarity > 0))
    )
