from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Arrays, Floats, Ints, ratio
from recommender.engine.data.scale import DAY
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side


class Scale(NamedTuple):
    """A film's year or fame. Each takes few values, so a history is compared with those."""

    values: Floats
    slots: Ints  # each film's place among the values
    nearness: Floats  # values × values

    @classmethod
    def of(cls, per_film: Floats, width: float) -> "Scale":
        values, slots = np.unique(per_film, return_inverse=True)
        return cls(
            values, slots.astype(np.int32), np.exp(-np.abs(values[:, None] - values) / width)
        )

    def compare(self, history: History, weights: Floats) -> tuple[Floats, Floats]:
        """Each value's mean nearness to the viewer's films, and how far it lies beyond them."""
        own = self.slots[history.films]
        beyond = (
            weights.sum(axis=-1, keepdims=True) * self.values - weights @ self.values[own, None]
        )
        return weights @ self.nearness.take(own, axis=0), beyond


class Profile(NamedTuple):
    """What a history says, whichever films are asked about. Each is columns × versions × …"""

    by_year: Floats
    by_fame: Floats
    activity: Floats  # logarithms of the length, the visits and the latest sitting


@dataclass(frozen=True, kw_only=True)
class Habits(Signal):
    """How a film's year and fame sit with those of the viewer's recent films."""

    label = "Its era and fame"
    columns = {
        "era_fit": RISING,
        "era_fit_just_now": RISING,
        "years_newer": FREE,
        "fame_fit": RISING,
        "more_famous": FREE,
        "stage_fit": FREE,
        "next_part": RISING,
        "length": FREE,
        "visits": FREE,
        "sitting": FREE,
    }

    def learn(self, data: Dataset) -> Arrays:
        fame = np.log1p(data.counts / max(len(data), 1) * 1e5)
        # How far into a history each film tends to come.
        places = np.log(data.places + 5)
        stage = (data.per_film(places) + 3 * places.mean()) / (data.counts + 3)
        films = data.catalogue
        return {
            "years": films.filled_years,
            "fame": fame,
            "stage": stage,
            "series": films.first_parts,
        }

    @cached_property
    def _scales(self) -> tuple[Scale, Scale]:
        years = self.arrays["years"] - 2000  # Smaller numbers lose less to rounding.
        return Scale.of(years, 2.0), Scale.of(self.arrays["fame"].round(1), 0.5)

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        by_year, by_fame, activity = history.remembered(self, self._read)
        years, fame = self._scales
        return side_by_side(
            history,
            films,
            *by_year.take(years.slots[films], axis=2),
            *by_fame.take(fame.slots[films], axis=2),
            self.arrays["stage"][films] - np.log(history.weights.sum(axis=1, keepdims=True) + 5),
            np.sqrt(history.recency(8) @ self.evidence(history, films)),
            *activity,
        )

    def _read(self, history: History) -> Profile:
        weights = np.array([history.recency(15), history.recency(3)])
        weights = ratio(weights, weights.sum(axis=2, keepdims=True))
        era_fits, newer = self._scales[0].compare(history, weights)
        by_fame = self._scales[1].compare(history, weights[0])
        times = np.where(history.kept, np.fmax(history.times, -np.inf), -np.inf)
        sitting = times > times.max(axis=1, keepdims=True, initial=-np.inf) - DAY / 2
        visits = history.weights[:, 1:] @ (history.times[1:] - history.times[:-1] > DAY / 2)
        activity = np.log1p([history.weights.sum(axis=1), visits, sitting.sum(axis=1)])[..., None]
        return Profile(np.array([*era_fits, newer[0]]), np.array(by_fame), activity)

    def evidence(self, history: History, films: Ints) -> Floats:
        series = self.arrays["series"]
        liked = np.where(history.liked, series[history.films], -1)
        return (liked[:, None] == series[films]).astype(np.float32)
