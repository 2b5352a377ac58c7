from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import TINY, Arrays, Floats, Ints
from recommender.engine.data.scale import DAY, DUD
from recommender.engine.dataset import FILM_SHRINKAGE, Dataset
from recommender.engine.history import History
from recommender.engine.signals.base import FREE, RISING, Signal

OTHER_WEIGHT = 0.25  # of a film watched but not liked
BUSY = 50  # recent ratings. A few people rate thousands, and should not set the fashion alone.
SURGE_SHRINKAGE = 2  # pseudo-ratings on both sides of the ratio


@dataclass(frozen=True, kw_only=True)
class Popularity(Signal):
    """Popularity, overall and time-decayed: log(1 + a film's weighted ratings per 10,000).

    Half-lives are shares of the ratings, never spans of the calendar, so a set that ended ten
    years ago still has its trends.
    """

    label = "Popularity"
    personal = False
    columns = {
        "likes": RISING,
        "trend": RISING,
        "buzz": RISING,
        "momentum": RISING,
        "surge": RISING,
        "return_visits": RISING,
        "acclaim": RISING,
        "dud_share": FREE,
        "watches": FREE,
        "first_rated": FREE,
        "film_age": FREE,
    }

    def learn(self, data: Dataset) -> Arrays:
        def share(weights: Floats) -> Floats:
            totals = data.per_film(weights)
            return np.log1p(totals / max(totals.sum(), TINY) * 1e4)

        interest = np.where(data.liked, 1.0, OTHER_WEIGHT)
        season, week = data.recency(half_life=0.12), data.recency(half_life=0.015)
        # A first sitting lists old favourites; later ones show what people go on to watch.
        returning = data.times > data.times[data.starts[data.viewers]] + DAY
        voice = (1 + data.per_viewer(season)[data.viewers] / BUSY) ** -0.5
        duds = data.stars <= DUD
        first_rated = np.zeros(data.shape[1], np.float32)
        np.maximum.at(first_rated, data.films, data.age)
        table = [
            share(data.liked * 1.0),
            share(interest * season * voice),
            share(interest * week * voice),
            share(week) - share(season),
            _surge(data),
            share(interest * season * voice * returning),
            data.damped_means - data.mean,
            data.per_film(duds - duds.sum() / max(len(data), 1)) / (data.counts + FILM_SHRINKAGE),
            share(np.ones(len(data))),
            first_rated,
            data.newest_year - data.catalogue.filled_years,
        ]
        return {"table": np.column_stack(table).astype(np.float32)}

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        own = self.arrays["table"].take(films, axis=0)
        return np.broadcast_to(own, (history.versions, *own.shape))


def _surge(data: Dataset) -> Floats:
    """The log of each film's very latest ratings over what its longer run would suggest."""
    latest, longer = (data.per_film(data.recency(half_life)) for half_life in (0.006, 0.06))
    expected = longer * latest.sum() / max(longer.sum(), TINY)
    return np.log((latest + SURGE_SHRINKAGE) / (expected + SURGE_SHRINKAGE))
