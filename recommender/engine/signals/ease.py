from dataclasses import dataclass

import numpy as np
from scipy import linalg

from recommender.engine.arrays import Arrays, Floats, Ints, best
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.signals.base import FREE, RISING, Signal


@dataclass(frozen=True, kw_only=True)
class Ease(Signal):
    """Film neighbours whose weights are solved for together (EASE; Steck, 2019).

    With P = (XᵀX + λI)⁻¹, film i speaks for film j with weight −P[i, j] / P[j, j]. The matrix is
    dense, so it covers only the most rated films; the rest score zero.
    """

    label = "Films liked together"
    columns = {"lately": RISING, "just_now": RISING, "ever": RISING, "not_liked": FREE}

    head: int = 3000
    fewest_ratings: int = 5
    ridge: float = 1.5  # times the root of the Gram matrix's trace, so that it grows with the data
    other_weight: float = 0.25  # of a film watched but not liked
    half_life: float = 0.35  # as a share of all ratings

    def learn(self, data: Dataset) -> Arrays:
        head = best(data.counts, min(self.head, int((data.counts >= self.fewest_ratings).sum())))
        freshness = np.exp2(-data.age / self.half_life / 2)
        matrix = data.matrix(np.where(data.liked, 1, self.other_weight) * freshness)[:, head]
        gram = (matrix.T @ matrix).toarray()
        gram[np.diag_indices_from(gram)] += self.ridge * np.sqrt(1 + np.trace(gram))
        inverse = linalg.inv(gram, overwrite_a=True, assume_a="pos") if len(head) else gram
        # The extra row and column of zeros stand for every film outside the head.
        weights = np.zeros((len(head) + 1, len(head) + 1), np.float32)
        np.divide(inverse, -np.diag(inverse), out=weights[:-1, :-1])
        np.fill_diagonal(weights, 0)
        slots = np.full(data.shape[1], len(head), np.int32)
        slots[head] = np.arange(len(head))
        return {"weights": weights, "slots": slots}

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        views = history.remembered(self, _views)
        scores = views.reshape(len(views) * history.versions, -1) @ self._between(history, films)
        return scores.reshape(len(views), history.versions, -1).transpose(1, 2, 0)

    def sweep(self, history: History, column: str, catalogue_size: int) -> Floats:
        slots, weights = self.arrays["slots"], self.arrays["weights"]
        view = history.remembered(self, _views)[[*self.columns].index(column)]
        counted = np.flatnonzero(view.any(axis=0))
        return (view[:, counted] @ weights[slots[history.films[counted]]]).take(slots, axis=1)

    def evidence(self, history: History, films: Ints) -> Floats:
        return self._between(history, films) * (0.3 + history.recency(15)[0, :, None])

    def _between(self, history: History, films: Ints) -> Floats:
        slots, weights = self.arrays["slots"], self.arrays["weights"]
        rows, columns = (slots[each].astype(np.int64) for each in (history.films, films))
        return weights.take((rows * len(weights))[:, None] + columns)


def _views(history: History) -> Floats:
    """Columns × versions × the viewer's films: how much each film counts."""
    weights = np.array(
        [
            history.recency(15) * history.liked,
            history.recency(3) * history.interest,
            history.weights * history.liked,
            history.recency(30) * ~history.liked,
        ]
    )
    return weights / np.sqrt(1 + weights.sum(axis=2, keepdims=True))
