from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Arrays, Floats, Ints, ratio
from recommender.engine.data.scale import DAY
from recommender.engine.dataset import ERA, Dataset
from recommender.engine.history import History, average, in_season
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side

YEAR_WIDTH, ERA_WIDTH, POPULARITY_WIDTH = 2.0, 5.0, 0.5  # of the kernels
TASTE_SHRINKAGE = 0.5  # pseudo-films of the community's taste
RARE_ERA = 0.02  # added to both sides of a ratio
FIRST_PLACE = 5  # added before a logarithm, so that the first few places differ little
STAGE_SHRINKAGE = 3  # pseudo-ratings at the mean place
VISIT_GAP = DAY / 2


class Kernel(NamedTuple):
    """A film's year or popularity. Each takes few values, so a history is compared with those."""

    values: Floats
    slots: Ints  # each film's place among the values
    nearness: Floats  # values × values

    @classmethod
    def of(cls, per_film: Floats, width: float) -> "Kernel":
        values, slots = np.unique(per_film, return_inverse=True)
        nearness = np.exp(-np.abs(values[:, None] - values) / width)
        return cls(values, slots.astype(np.int32), nearness)

    def compare(self, history: History, weights: Floats) -> tuple[Floats, Floats]:
        """Each value's mean nearness to the viewer's films, and how far it lies beyond them."""
        own = self.slots[history.films]
        total = weights.sum(axis=-1, keepdims=True)
        beyond = total * self.values - weights @ self.values[own, None]
        return weights @ self.nearness.take(own, axis=0), beyond


@dataclass(frozen=True, kw_only=True)
class Habits(Signal):
    """Kernel density of the viewer's recent years and popularity: fit = mean exp(−|gap| / width).

    Beside it: how far the viewer favours the film's era and genres above the community, whether
    it continues a liked series, how active the viewer is, and whether they are in season.
    """

    label = "Its era and fame"
    columns = {
        "era_fit": RISING,
        "era_fit_just_now": RISING,
        "years_newer": FREE,
        "fame_fit": RISING,
        "more_famous": FREE,
        "stage_fit": FREE,
        "era_lift": RISING,
        "genre_lift": RISING,
        "next_part": RISING,
        "length": FREE,
        "visits": FREE,
        "sitting": FREE,
        "in_season": FREE,
    }

    def learn(self, data: Dataset) -> Arrays:
        # How far into a history each film tends to come.
        places, films = np.log(data.places + FIRST_PLACE), data.catalogue
        totals = data.per_film(places) + STAGE_SHRINKAGE * places.mean()
        stage = totals / (data.counts + STAGE_SHRINKAGE)
        years, series = films.filled_years, films.first_parts
        watched = data.per_film(data.recency(ERA))
        return {
            "years": years,
            "popularity": data.popularity,
            "stage": stage,
            "series": series,
            "shares": ratio(watched, watched.sum()),
            "genres": films.genre_labels.tf_idf().toarray(),
            "present": np.array([data.present]),
        }

    @cached_property
    def _usual(self) -> tuple[Kernel, Floats, Floats]:
        """A wide kernel of years, and how near the community is to each year and genre."""
        eras, shares = Kernel.of(self.arrays["years"], ERA_WIDTH), self.arrays["shares"]
        by_year = np.bincount(eras.slots, shares).astype(np.float32) @ eras.nearness
        return eras, by_year, shares @ self.arrays["genres"]

    @cached_property
    def _kernels(self) -> tuple[Kernel, Kernel]:
        years = self.arrays["years"] - 2000  # Smaller numbers lose less to rounding.
        rounded = self.arrays["popularity"].round(1)
        return Kernel.of(years, YEAR_WIDTH), Kernel.of(rounded, POPULARITY_WIDTH)

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        by_year, by_popularity, by_era, by_genre, activity = history.remembered(self, self._read)
        years, popularity = self._kernels
        place = np.log(history.weights.sum(axis=1, keepdims=True) + FIRST_PLACE)
        return side_by_side(
            history,
            films,
            *by_year.take(years.slots[films], axis=2),
            *by_popularity.take(popularity.slots[films], axis=2),
            self.arrays["stage"][films] - place,
            by_era.take(years.slots[films], axis=1),
            by_genre @ self.arrays["genres"].take(films, axis=0).T,
            np.sqrt(history.recency(half_life=8) @ self.evidence(history, films)),
            *activity,
        )

    def _read(self, history: History) -> tuple[Floats, ...]:
        """The viewer by year, by popularity, by era and by genre, and their activity."""
        weights = np.array([history.recency(half_life=15), history.recency(half_life=3)])
        weights = ratio(weights, weights.sum(axis=2, keepdims=True))
        era_fits, newer = self._kernels[0].compare(history, weights)
        by_popularity = self._kernels[1].compare(history, weights[0])
        times = np.where(history.kept, np.fmax(history.times, -np.inf), -np.inf)
        latest = times.max(axis=1, initial=-np.inf)
        sitting = times > latest[:, None] - VISIT_GAP
        visits = history.weights[:, 1:] @ (history.times[1:] - history.times[:-1] > VISIT_GAP)
        counts = np.log1p([history.weights.sum(axis=1), visits, sitting.sum(axis=1)])
        eras, usual_eras, usual_genres = self._usual
        above_usual = eras.nearness.take(eras.slots[history.films], axis=0) - usual_eras
        by_era = np.log1p(
            average(history.taste, above_usual, TASTE_SHRINKAGE) / (usual_eras + RARE_ERA)
        )
        by_genre = average(
            history.taste, self.arrays["genres"][history.films] - usual_genres, TASTE_SHRINKAGE
        )
        activity = np.array([*counts, in_season(latest, self.arrays["present"])])[..., None]
        return np.array([*era_fits, newer[0]]), np.array(by_popularity), by_era, by_genre, activity

    def evidence(self, history: History, films: Ints) -> Floats:
        series = self.arrays["series"]
        liked = np.where(history.liked, series[history.films], -1)
        return (liked[:, None] == series[films]).astype(np.float32)
