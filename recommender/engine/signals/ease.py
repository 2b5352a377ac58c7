from dataclasses import dataclass

import numpy as np
from scipy import linalg

from recommender.engine.arrays import Arrays, Floats, Ints, best, ratio
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side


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
        liked = history.liked
        views = np.stack(
            [
                history.recency(15) * liked,
                history.recency(3) * np.where(liked, np.float32(1), np.float32(0.3)),
                history.weights * liked,
                history.recency(30) * ~liked,
            ]
        )
        views = ratio(views, np.sqrt(1 + views.sum(axis=2, keepdims=True)))
        slots, weights = self.arrays["slots"], self.arrays["weights"]
        if len(films) * 4 > len(weights):  # Whole rows are then quicker to read than cells.
            totals = (views @ weights[slots[history.films]])[..., slots[films]]
        else:
            totals = views @ self._between(history, films)
        return side_by_side(history, films, *totals)

    def evidence(self, history: History, films: Ints) -> Floats:
        return self._between(history, films) * (0.3 + history.recency(15)[0, :, None])

    def _between(self, history: History, films: Ints) -> Floats:
        slots = self.arrays["slots"]
        return self.arrays["weights"][np.ix_(slots[history.films], slots[films])]
