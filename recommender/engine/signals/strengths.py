from dataclasses import dataclass

import numpy as np
from pydantic import PositiveFloat

from recommender.engine.arrays import Arrays, Floats, Ints, Mask, ratio
from recommender.engine.data.scale import CRITERIA_COUNT
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.signals.base import RISING, Signal, side_by_side

FEWEST_SCORED = 100
SMALLEST_CITED = 0.03  # in stars


@dataclass(frozen=True, kw_only=True)
class Strengths(Signal):
    """Multi-criteria preference weights: fit = Σ (viewer's weight − ¼) × film's relative score.

    A relative score is how far a film's scores for one criterion lie above its others. The fit is
    zero unless both viewer and film have criteria scores.
    """

    label = "Strong where you care most"
    columns = {"fit": RISING}

    film_doubt: PositiveFloat = 3.0  # shrinkage
    viewer_doubt: PositiveFloat = 3.0  # L2 regularisation

    def objection(self, data: Dataset) -> str | None:
        scored = 0 if data.criteria is None else int(_scored(data.criteria).sum())
        if scored >= FEWEST_SCORED:
            return None
        return f"Only {scored} ratings score several criteria, and {FEWEST_SCORED} are needed."

    def learn(self, data: Dataset) -> Arrays:
        totals = np.zeros((data.shape[1], CRITERIA_COUNT), np.float32)
        if data.criteria is None:
            return {"profiles": totals}
        scored = _scored(data.criteria)
        np.add.at(totals, data.films[scored], _profiles(data.criteria[scored])[1])
        return {"profiles": totals / (data.per_film(scored) + self.film_doubt)[:, None]}

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        fit = self._preferences(history) @ self.arrays["profiles"][films].T
        return side_by_side(history, films, fit)

    def criteria_behind(self, history: History, films: Ints) -> list[int | None]:
        """For each film, the criterion that it is strong in and the viewer cares for, if any."""
        preferences, profiles = self._preferences(history)[0], self.arrays["profiles"][films]
        gains = preferences.clip(min=0) * profiles.clip(min=0)
        cited = np.minimum(gains.max(axis=1), profiles @ preferences) >= SMALLEST_CITED
        return [
            int(own.argmax()) if is_cited else None
            for own, is_cited in zip(gains, cited, strict=True)
        ]

    def _preferences(self, history: History) -> Floats:
        """Versions × criteria: a ridge regression of overall stars, drawn to equal weights."""
        if history.criteria is None:
            return np.zeros((history.versions, CRITERIA_COUNT), np.float32)
        means, profiles = _profiles(history.criteria)
        weighted = profiles.T * history.rated_weights[:, None]
        gram = weighted @ profiles + self.viewer_doubt * np.eye(CRITERIA_COUNT)
        return np.linalg.solve(gram, weighted @ (history.stars - means)[:, None])[..., 0]


def _scored(criteria: Floats) -> Mask:
    return np.isfinite(criteria).sum(axis=1) > 1


def _profiles(criteria: Floats) -> tuple[Floats, Floats]:
    """Each rating's mean score, and how far each of its scores lies above that: zero if missing."""
    criteria = criteria.astype(np.float32)
    means = ratio(np.nansum(criteria, axis=1), np.isfinite(criteria).sum(axis=1))
    return means, np.nan_to_num(criteria - means[:, None])
