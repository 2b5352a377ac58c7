"""The viewer's dial between famous films and hidden gems."""

import numpy as np

from recommender.engine.arrays import Floats, Mask
from recommender.engine.serving.film_metadata import FilmMetadata

# In log-odds, with the dial turned fully.
FAME_WEIGHT = 4.5  # for each factor of e in a film's audience
MERIT_WEIGHT = 2.0  # for each star
GEM_FAME = 0.05  # A gem's audience, beside the largest. Below it, obscurer is no better.
FAVOURITES = 1000


def fame_lean(metadata: FilmMetadata, obscurity: float) -> Floats:
    """Each film's bonus. A gem must be good as well as little known."""
    if not obscurity:
        return np.zeros(len(metadata), np.float32)
    fame = np.log(np.maximum(metadata.counts / metadata.counts.max(initial=1), GEM_FAME))
    return MERIT_WEIGHT * max(obscurity, 0) * metadata.damped_means - FAME_WEIGHT * obscurity * fame


def favourites(lean: Floats, allowed: Mask) -> Mask:
    """The allowed films that the dial favours most."""
    leaders = np.sort(lean[allowed])[-FAVOURITES:]
    return lean >= leaders.min(initial=np.inf)
