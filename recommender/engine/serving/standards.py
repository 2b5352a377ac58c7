"""What a pick must have: enough ratings to go by, and stars not below the viewer's usual."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.data.scale import DISLIKE, LIKE, LIKED, NO_VERDICT
from recommender.engine.dataset import Dataset
from recommender.engine.history import Viewer, in_season
from recommender.engine.serving.film_metadata import FilmMetadata

# A film needs the square root of the set's size over this: 4 ratings in 100,000, 14 in a million.
EVIDENCE_DIVISOR = 70
SHORTFALL = 0.25  # stars below the viewer's usual, past which we expect them to dislike a film
FEWEST_GRADED = 8  # ratings that are not mere taps, for a viewer's mean to say what is usual


@dataclass(frozen=True)
class Releases:
    """The films that had only just come out when the ratings ended, or had yet to."""

    rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    present: float = 0.0  # when the ratings ended

    @classmethod
    def of(cls, data: Dataset) -> "Releases":
        return cls(np.flatnonzero(data.catalogue.years >= data.newest_year), data.present)


def has_evidence(metadata: FilmMetadata, releases: Releases, viewer: Viewer) -> Mask:
    """For each film. A new release needs none while it is new to the viewer as well."""
    counts = metadata.counts.clip(min=0)  # A private recipe's are noisy.
    proven = counts >= np.sqrt(counts.sum()) // EVIDENCE_DIVISOR
    if in_season(np.fmax.reduce(viewer.times, initial=-np.inf), releases.present):
        proven[releases.rows] = True
    return proven


def least_stars(viewer: Viewer, typical: Callable[[], Floats]) -> float:
    """The fewest stars that a pick's card may show. `typical` predicts some well-known films.

    The mean of taps says only which button was pressed more: 4.5 for someone who marks their
    favourites, and 1.5 for someone who clears away what they hate.
    """
    stars = viewer.stars[~np.isnan(viewer.stars)]
    if np.count_nonzero((stars != LIKE) & (stars != DISLIKE)) >= FEWEST_GRADED:
        return min(float(stars.mean()) - SHORTFALL, LIKED)
    return min(float(np.median(typical())), NO_VERDICT) - SHORTFALL
