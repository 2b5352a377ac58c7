from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from recommender.engine.arrays import Arrays, Floats, Ints, nest, unnest
from recommender.engine.data.scale import CRITERIA_COUNT
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics import aggregation
from recommender.engine.signals.als import Als
from recommender.engine.signals.base import RISING, Signal, side_by_side

FEWEST_SCORED = 100


@dataclass(frozen=True, kw_only=True)
class Criteria(Signal):
    """Multi-criteria aggregation (Hassan and Hamada, 2016): stars = f(four predicted criteria).

    f is Adaline or an MLP, and ALS predicts each criterion. An unscored one takes the stars.
    """

    label = "Story, action, direction and visuals"
    columns = {"stars": RISING}
    predicts_stars = True

    hidden_units: NonNegativeInt = 0  # none: Adaline
    rank: PositiveInt = Als.rank
    decay: NonNegativeFloat = Als.decay
    ridge: PositiveFloat = Als.ridge

    def objection(self, data: Dataset) -> str | None:
        scored = len(aggregation.complete(data)[1])
        if scored >= FEWEST_SCORED:
            return None
        return (
            f"This recipe needs at least {FEWEST_SCORED} ratings that also score story, action, "
            f"direction and visuals, and there are {scored}. Members give those scores on a "
            "film's page."
        )

    def learn(self, data: Dataset) -> Arrays:
        arrays = dict(nest("network", aggregation.learn(data, self.hidden_units, self.seed)))
        for number in range(CRITERIA_COUNT):
            own = replace(data, stars=_scores(data, number))
            arrays.update(nest(f"{number}", self._als({}).learn(own)))
        return arrays

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        predicted = [
            model.score(replace(history, stars=_scores(history, number)), films)
            for number, model in enumerate(self._models)
        ]
        network = unnest("network", self.arrays)
        return side_by_side(history, films, aggregation.predict(network, np.dstack(predicted)))

    def evidence(self, history: History, films: Ints) -> Floats:
        return np.sum([model.evidence(history, films) for model in self._models], axis=0)

    @cached_property
    def _models(self) -> list[Als]:
        return [self._als(unnest(f"{number}", self.arrays)) for number in range(CRITERIA_COUNT)]

    def _als(self, arrays: Arrays) -> Als:
        settings = {name: getattr(self, name) for name in ("rank", "decay", "ridge", "seed")}
        return Als(**settings, arrays=arrays)


def _scores(ratings: Dataset | History, criterion: int) -> Floats:
    if ratings.criteria is None:
        return ratings.stars
    given = ratings.criteria[:, criterion].astype(np.float32)
    return np.where(np.isnan(given), ratings.stars, given)
