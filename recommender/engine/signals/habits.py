from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Arrays, Floats, Ints
from recommender.engine.dataset import Dataset
from recommender.engine.history import History, average
from recommender.engine.scale import DAY
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side


@dataclass(frozen=True, kw_only=True)
class Habits(Signal):
    """How a film's year and fame sit with those of the viewer's recent films."""

    label = "Your kind of era and fame"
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

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        lately, just_now = history.recency(15), history.recency(3)

        def compare(values: Floats, width: float) -> tuple[Floats, Floats, Floats]:
            """Closeness to the viewer's films lately and just now, and the signed distance."""
            own, own_slots = np.unique(values[history.films], return_inverse=True)
            asked, slots = np.unique(values[films], return_inverse=True)
            near = np.exp(-np.abs(own[:, None] - asked) / width)[own_slots]
            beyond = average(lately, asked - values[history.films, None])
            parts = average(lately, near), average(just_now, near), beyond
            return parts[0][:, slots], parts[1][:, slots], parts[2][:, slots]

        era_fit, era_fit_just_now, newer = compare(self.arrays["years"], 2.0)
        fame_fit, _, more_famous = compare(self.arrays["fame"].round(1), 0.5)
        times = np.where(history.kept, np.nan_to_num(history.times, nan=-np.inf), -np.inf)
        sitting = times > times.max(axis=1, keepdims=True, initial=-np.inf) - DAY / 2
        length = history.kept.sum(axis=1, keepdims=True)
        returns = np.diff(history.times, prepend=history.times[:1]) > DAY / 2
        return side_by_side(
            history,
            films,
            *(era_fit, era_fit_just_now, newer, fame_fit, more_famous),
            self.arrays["stage"][films] - np.log(length + 5),
            np.sqrt(history.recency(8) @ self.evidence(history, films)),
            np.log1p(length),
            np.log1p(history.weights @ returns)[:, None],
            np.log1p(sitting.sum(axis=1, keepdims=True)),
        )

    def evidence(self, history: History, films: Ints) -> Floats:
        series = self.arrays["series"]
        same = series[history.films, None] == series[films]
        return (same & history.liked[:, None]).astype(np.float32)
