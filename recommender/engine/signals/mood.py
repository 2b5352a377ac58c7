from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints, ratio
from recommender.engine.data.scale import DAY
from recommender.engine.history import History, average
from recommender.engine.signals.base import FREE, RISING, side_by_side
from recommender.engine.signals.factors import Factors

SPANS = {"second": 1.0, "minute": 45.0, "hour": 900.0, "day": DAY, "season": 60 * DAY}
SHRINKAGE, TIME_SHRINKAGE = 1, 2  # Errors that are near in time are the noisier.


@dataclass(frozen=True, kw_only=True)
class Mood(Factors):
    """BPMF with kernel-smoothed residuals: Σ k × error / (Σ k + shrinkage), for several k.

    A kernel over time shows the viewer's mood; one over films' audiences shows tastes too narrow
    for a factor.
    """

    columns = Factors.columns | {
        **{f"{span}_{part}": FREE for span in SPANS for part in ("error", "stars", "weight")},
        **dict.fromkeys(["lately", "audience", "close_audience", "habit"], RISING),
        **dict.fromkeys(["variety", "length", "fame", "dated"], FREE),
    }

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        factors = super().score(history, films)
        stars, rated = factors[..., 0], history.rated_weights
        errors = rated * (history.stars - self.fitted(history))
        recent = history.recency(half_life=10) * history.rated
        similarity = np.maximum(self._directions(history.films) @ self._directions(films).T, 0)
        alike = np.square(similarity)
        closely_alike = np.square(np.square(alike))
        mean, square = (average(rated, history.stars[:, None] ** power) for power in (1, 2))
        columns = side_by_side(
            history,
            films,
            *_around_that_time(history, errors, stars, when),
            ((recent * errors).sum(axis=1) / (recent.sum(axis=1) + TIME_SHRINKAGE))[:, None],
            *(errors @ near / (rated @ near + SHRINKAGE) for near in (alike, closely_alike)),
            self._habit(history, stars),
            np.sqrt(np.maximum(square - mean**2, 0)),
            np.log1p(rated.sum(axis=1, keepdims=True)),
            self.arrays["popularity"][films],
            0 if when is None else np.isfinite(when),
        )
        return np.concatenate([factors, columns], axis=2)

    def _habit(self, history: History, stars: Floats) -> Floats:
        """People favour some marks over others, so the likeliest mark can differ from the mean."""
        marks = np.unique(history.stars)
        shares = history.rated_weights @ (history.stars[:, None] == marks)
        offsets = marks - stars[..., None]
        chances = shares[:, None] * np.exp(-(offsets**2) / (2 * self.arrays["noise"]))
        return (chances * offsets).sum(axis=2) / (chances.sum(axis=2) + SHRINKAGE)

    def _directions(self, films: Ints) -> Floats:
        audiences = self.arrays["choices"].take(films, axis=0)
        return ratio(audiences, np.sqrt(np.vecdot(audiences, audiences))[:, None])


def _around_that_time(
    history: History, errors: Floats, stars: Floats, when: Floats | None
) -> Sequence[Floats | float]:
    """For each span, the errors and stars of the ratings given within it, and their weight."""
    if when is None:
        return [0.0] * 3 * len(SPANS)
    # A rating with no time is infinitely far from every other.
    gaps = np.fmin(np.abs(history.times[:, None] - when), np.inf).astype(np.float32)
    columns = []
    for span in SPANS.values():
        near = 1 / (1 + (gaps / span) ** 2)
        weight = history.rated_weights @ near
        offsets = history.rated_weights * history.stars @ near - weight * stars
        columns += [errors @ near / (weight + TIME_SHRINKAGE), offsets / (weight + SHRINKAGE)]
        columns.append(np.log1p(weight))
    return columns
