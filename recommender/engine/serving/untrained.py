"""The model that serves until the first training ends. Its weights are set, not learned."""

import numpy as np

from recommender.engine.arrays import Floats, nest
from recommender.engine.combiners.weighted_sum import WeightedSum
from recommender.engine.data.films import Films
from recommender.engine.data.scale import NO_VERDICT
from recommender.engine.dataset import FILM_SHRINKAGE
from recommender.engine.parts import Blend, use
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.model import Model
from recommender.engine.signals.basics import Basics


def untrained_model(films: Films, counts: Floats, means: Floats) -> Model:
    """From each film's number of ratings and their mean, which is NaN where it has none."""
    film_means = NO_VERDICT + counts * np.nan_to_num(means - NO_VERDICT) / (counts + FILM_SHRINKAGE)
    signal = nest("basics", Basics.from_totals(films, counts, film_means))

    def weighted(weights: list[float], centre: list[float]) -> Ensemble:
        fixed = {"weights": np.array(weights), "centre": np.array(centre), "base": np.zeros(1)}
        blend = Blend((use(Basics),), use(WeightedSum))
        return Ensemble(blend, {**signal, **nest("combiner", fixed)})

    # The columns are stars, log popularity and genre similarity.
    stars = weighted([1, 0, 0], centre=[0, 0, 0])
    order = weighted([1.5, 0.8, 4], centre=[NO_VERDICT, -2, 0])
    metadata = FilmMetadata.from_totals(films, counts, film_means, stories=False)
    return Model("untrained", metadata, stars, order)
