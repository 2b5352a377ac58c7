"""Lets a film that is newer than the model count in a history, through the film most like it."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from recommender.engine.arrays import Ints
from recommender.engine.data.labels import Labels
from recommender.engine.serving.film_metadata import FilmMetadata

# A film's "genres", "directors" and "cast".
Attributes: TypeAlias = Mapping[str, Sequence[str]]

ATTRIBUTES = {"genres": 1.0, "directors": 0.6, "cast": 0.4}  # with their weights
FAME_WEIGHT = 0.03  # The model knows more about a film with many ratings.
MOST_PROXIES = 20  # the latest; each costs a pass over the catalogue


def rows_with_stand_ins(
    metadata: FilmMetadata, film_ids: Ints, sketches: Mapping[int, Attributes]
) -> Ints:
    """Each film's row or its stand-in's; -1 where it has neither."""
    rows = metadata.rows(film_ids)
    for position in np.flatnonzero(rows < 0)[-MOST_PROXIES:]:
        if sketch := sketches.get(int(film_ids[position])):
            rows[position] = _stand_in(metadata, sketch)
    return rows


def _stand_in(metadata: FilmMetadata, sketch: Attributes) -> int:
    likeness = np.zeros(len(metadata))
    for kind, weight in ATTRIBUTES.items():
        labels: Labels = getattr(metadata, kind)
        likeness += weight * labels.overlap(labels.find(sketch[kind]), len(sketch[kind]))
    if not likeness.any():
        return -1
    return int(np.argmax(likeness + FAME_WEIGHT * np.log1p(metadata.counts) * (likeness > 0)))
