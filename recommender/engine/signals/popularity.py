from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import TINY, Arrays, Floats, Ints
from recommender.engine.data.scale import DAY, DUD, LIKE, YEAR
from recommender.engine.dataset import ERA, FILM_SHRINKAGE, Dataset
from recommender.engine.history import History
from recommender.engine.signals.base import FREE, RISING, Signal

OTHER_WEIGHT = 0.25  # of a film watched but not liked
BUSY = 50  # recent ratings. A few people rate thousands, and should not set the fashion alone.
LEAST_EXPOSURE = 0.15  # of the raters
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
        "like_rate": RISING,
        "loved": RISING,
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
        era = data.recency(ERA)
        own_means = data.per_viewer(data.stars - data.mean) / (data.per_viewer() + FILM_SHRINKAGE)
        above_own = data.stars - data.mean - own_means[data.viewers]
        duds = data.stars <= DUD
        first_rated = np.zeros(data.shape[1], np.float32)
        np.maximum.at(first_rated, data.films, data.age)
        table = [
            share(data.liked * 1.0),
            _like_rate(data, era),
            data.per_film((data.stars >= LIKE) * era) / (data.per_film(era) + FILM_SHRINKAGE),
            share(interest * season * voice),
            share(interest * week * voice),
            share(week) - share(season),
            _surge(data),
            share(interest * season * voice * returning),
            data.per_film(above_own * era) / (data.per_film(era) + FILM_SHRINKAGE / 2),
            data.per_film(duds - duds.sum() / max(len(data), 1)) / (data.counts + FILM_SHRINKAGE),
            share(np.ones(len(data))),
            first_rated,
            data.newest_year - data.catalogue.filled_years,
        ]
        return {"table": np.column_stack(table).astype(np.float32)}

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        own = self.arrays["table"].take(films, axis=0)
        return np.broadcast_to(own, (history.versions, *own.shape))


def _like_rate(data: Dataset, weights: Floats) -> Floats:
    """Log likes per rater who could have seen the film, having rated anything since its release."""
    says = data.per_viewer(weights) / np.maximum(data.per_viewer(), 1)
    last_years = np.nan_to_num(1970 + data.last_times / YEAR, nan=np.inf)
    order = np.argsort(last_years)
    since = np.append(np.cumsum(says[order][::-1])[::-1], 0)
    could = since[np.searchsorted(last_years[order], data.catalogue.filled_years + 1)]
    # A film that few could have seen is taken to have had a fair hearing.
    could = np.maximum(could, LEAST_EXPOSURE * since[0])
    return np.log1p(100 * data.per_film(data.liked * weights) / np.maximum(could, TINY))


def _surge(data: Dataset) -> Floats:
    """The log of each film's very latest ratings over what its longer run would suggest."""
    latest, longer = (data.per_film(data.recency(half_life)) for half_life in (0.006, 0.06))
    expected = longer * latest.sum() / max(longer.sum(), TINY)
    return np.log((latest + SURGE_SHRINKAGE) / (expected + SURGE_SHRINKAGE))
