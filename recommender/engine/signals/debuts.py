from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pydantic import PositiveFloat
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, Mask
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side

TYPICAL_OVERVIEW = 300  # characters; a long one marks a prominent film
HALF_LIFE_YEARS = 6  # The makers of recent films tell most about the next ones.
PROVEN = 3  # ratings at which a film's promise counts for half
YEARLY_FADE = 0.6  # of a new film's currency, for each year between it and the present
YEARS_AHEAD = -8, 3  # Further from the present than this makes no further difference.


@dataclass(frozen=True, kw_only=True)
class Debuts(Signal):
    """Item cold start by ridge regression: log audience = w · (track records, content features).

    A track record is the mean audience of the other films of a film's people, or of its series.
    """

    label = "Promise on release"
    columns = {
        "debut": RISING,
        "current": RISING,
        "event": RISING,
        "promise": RISING,
        "past_newest": FREE,
    }

    ridge: PositiveFloat = 10.0  # L2 regularisation

    def learn(self, data: Dataset) -> Arrays:
        films, years = data.catalogue, data.catalogue.filled_years
        released = years < data.newest_year
        audience = np.log1p(data.per_film(data.recency(half_life=0.3)))
        series = (np.ones(len(films)), (np.arange(len(films)), films.first_parts))
        circles = films.director_labels.matrix, films.cast_labels.matrix, sparse.csr_array(series)
        text = np.log1p([len(overview) / TYPICAL_OVERVIEW for overview in films.overviews])
        records = (_track_record(circle, audience, released) for circle in circles)
        columns = np.ones(len(films)), *records, text, text**2, films.content_features
        described = np.column_stack(columns)
        recency = np.exp2((years - data.newest_year).clip(max=0) / HALF_LIFE_YEARS)
        weighted = described.T * (released * recency)
        gram = weighted @ described + self.ridge * np.eye(described.shape[1])
        promise = described @ np.linalg.solve(gram, weighted @ audience)
        return {
            "promise": promise.clip(min=0).astype(np.float32),
            "unproven": PROVEN / (PROVEN + data.counts),
            "years": years,
            "newest": np.array([data.newest_year], np.float32),
        }

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        years, promise = self.arrays["years"], self.arrays["promise"][films]
        ahead, current = self._currency(history, years[films])
        hope = promise * self.arrays["unproven"][films]
        columns = current * hope, current, current * promise, hope, ahead.clip(*YEARS_AHEAD)
        return side_by_side(history, films, *columns)

    def score_all(self, history: History, column: str, catalogue_size: int) -> Floats:
        if column != "debut":
            return super().score_all(history, column, catalogue_size)
        scores = np.zeros((history.versions, catalogue_size), np.float32)
        scores[:, self._new] = self.score(history, self._new)[..., 0]
        return scores

    @cached_property
    def _new(self) -> Ints:
        return np.flatnonzero(self.arrays["years"] >= self.arrays["newest"])

    def _currency(self, history: History, years: Floats) -> tuple[Floats, Floats]:
        """How many years each film lies ahead of the present, and how current that makes it."""
        # The viewer's newest film stands in for today's date, which the ratings may be far behind.
        watched = history.weights * self.arrays["years"][history.films]
        ahead = years - watched.max(axis=1, keepdims=True, initial=self.arrays["newest"][0])
        return ahead, (years >= self.arrays["newest"]) * YEARLY_FADE ** np.abs(ahead)


def _track_record(circle: sparse.csr_array, audience: Floats, released: Mask) -> Floats:
    links = circle.tocoo()
    own, counted = (audience * released)[links.row], released[links.row] * 1.0
    total, count = (np.bincount(links.col, values)[links.col] for values in (own, counted))
    others = (total - own) / (count - counted + 1)
    size = len(audience)
    return np.bincount(links.row, others, size) / np.sqrt(np.bincount(links.row, None, size) + 1)
