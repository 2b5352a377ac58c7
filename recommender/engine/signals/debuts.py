from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, Mask
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side


@dataclass(frozen=True, kw_only=True)
class Debuts(Signal):
    """Foresees the audience of films too new to have one, from their makers and their content."""

    label = "Promise on release"
    columns = {
        "debut": RISING,
        "current": RISING,
        "event": RISING,
        "promise": RISING,
        "past_newest": FREE,
    }

    ridge: float = 10.0

    def learn(self, data: Dataset) -> Arrays:
        films, years = data.catalogue, data.catalogue.filled_years
        released = years < data.newest_year
        audience = np.log1p(data.per_film(np.exp2(-data.age / 0.3)))
        series = (np.ones(len(films)), (np.arange(len(films)), films.first_parts))
        circles = films.director_labels.matrix, films.cast_labels.matrix, sparse.csr_array(series)
        text = np.log1p([len(overview) / 300 for overview in films.overviews])
        described = np.column_stack(
            [
                np.ones(len(films)),
                *(_record(circle, audience, released) for circle in circles),
                *(text, text**2, films.traits),
            ]
        )
        # The makers of recent films tell most about the next ones.
        weighted = described.T * (released * np.exp2((years - data.newest_year).clip(max=0) / 6))
        gram = weighted @ described + self.ridge * np.eye(described.shape[1])
        promise = described @ np.linalg.solve(gram, weighted @ audience)
        return {
            "promise": promise.clip(min=0).astype(np.float32),
            "unproven": 3 / (3 + data.counts),
            "years": years,
            "newest": np.array([data.newest_year], np.float32),
        }

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        years, promise = self.arrays["years"], self.arrays["promise"][films]
        ahead, current = self._currency(history, years[films])
        hope = promise * self.arrays["unproven"][films]
        columns = current * hope, current, current * promise, hope, ahead.clip(-8, 3)
        return side_by_side(history, films, *columns)

    def sweep(self, history: History, column: str, catalogue_size: int) -> Floats:
        if column != "debut":
            return super().sweep(history, column, catalogue_size)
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
        return ahead, (years >= self.arrays["newest"]) * 0.6 ** np.abs(ahead)


def _record(circle: sparse.csr_array, audience: Floats, released: Mask) -> Floats:
    """How the other films of a film's people, or of its series, did."""
    links = circle.tocoo()
    own, counted = (audience * released)[links.row], released[links.row] * 1.0
    total, count = (np.bincount(links.col, values)[links.col] for values in (own, counted))
    others = (total - own) / (count - counted + 1)
    size = len(audience)
    return np.bincount(links.row, others, size) / np.sqrt(np.bincount(links.row, None, size) + 1)
