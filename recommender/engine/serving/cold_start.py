"""Item cold start: a film newer than the model counts in a history through a proxy like it."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.data.labels import Labels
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
