from dataclasses import dataclass

import numpy as np
from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from scipy import linalg, sparse

from recommender.engine.arrays import Arrays, Floats, Ints, best
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.signals.base import FREE, RISING, Signal

DIRECTOR_WEIGHT = 0.7  # beside a whole cast
FAINT_SCORE = 0.01  # below which a higher score says little more
OLD_EVIDENCE = 0.3  # what a film counts for as evidence, however long ago it was watched


@dataclass(frozen=True, kw_only=True)
class Ease(Signal):
    """EASE (Steck, 2019): score = x B, where B[i, j] = −P[i, j] / P[j, j] and P = (XᵀX + λI)⁻¹.

    Each director, actor and word of a plot is a further row of X, which steadies films with few
    ratings. B is dense, so it covers only the most rated films; the rest score zero.
    """

    label = "Films liked together"
    columns = {
        "taste": RISING,
        "lately": RISING,
        "just_now": RISING,
        "ever": RISING,
        "not_liked": FREE,
        "disliked": FREE,
    }

    head: PositiveInt = 3000  # films
    fewest_ratings: NonNegativeInt = 5
    ridge: PositiveFloat = 0.8  # λ, over the root of XᵀX's trace, so that it grows with the data
    other_weight: NonNegativeFloat = 0.35  # of a film watched but not liked
    content_weight: NonNegativeFloat = 20  # in raters
    half_life: PositiveFloat = 0.35  # as a share of all ratings

    def learn(self, data: Dataset) -> Arrays:
        head = best(data.counts, min(self.head, int((data.counts >= self.fewest_ratings).sum())))
        recency = data.recency(2 * self.half_life)  # XᵀX squares it.
        matrix = data.matrix(np.where(data.liked, 1, self.other_weight) * recency)[:, head]
        gram = (matrix.T @ matrix).toarray()
        penalty = self.ridge * np.sqrt(1 + np.trace(gram))
        films = data.catalogue
        fields = (
            films.director_labels.tf_idf() * DIRECTOR_WEIGHT,
            films.cast_labels.tf_idf(),
            films.story_words,
        )
        described = sparse.hstack([field[head] for field in fields], format="csr")
        gram += self.content_weight * (described @ described.T).toarray()
        gram[np.diag_indices_from(gram)] += penalty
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
        scores = scores.reshape(len(views), history.versions, -1)
        scores[0] = _log_odds(scores[0])
        return scores.transpose(1, 2, 0)

    def score_all(self, history: History, column: str, catalogue_size: int) -> Floats:
        slots, weights = self.arrays["slots"], self.arrays["weights"]
        view = history.remembered(self, _views)[[*self.columns].index(column)]
        counted = np.flatnonzero(view.any(axis=0))
        scores = view[:, counted] @ weights[slots[history.films[counted]]]
        return (_log_odds(scores) if column == "taste" else scores).take(slots, axis=1)

    def evidence(self, history: History, films: Ints) -> Floats:
        recency = history.recency(half_life=15)[0, :, None]
        return self._between(history, films) * (OLD_EVIDENCE + recency)

    def _between(self, history: History, films: Ints) -> Floats:
        slots, weights = self.arrays["slots"], self.arrays["weights"]
        rows, columns = (slots[each].astype(np.int64) for each in (history.films, films))
        return weights.take((rows * len(weights))[:, None] + columns)


def _views(history: History) -> Floats:
    """Columns × versions × the viewer's films: how much each film counts."""
    lately, just_now, longer = (history.recency(half_life) for half_life in (15, 3, 30))
    liked, ever = history.liked, history.weights
    weights = np.array(
        [
            lately * liked,
            just_now * history.interest,
            ever * liked,
            longer * ~liked,
            longer * (history.interest == 0),
        ]
    )
    taste = history.taste / np.sqrt(1 + np.square(history.taste).sum(axis=1, keepdims=True))
    return np.array([taste, *weights / np.sqrt(1 + weights.sum(axis=2, keepdims=True))])


def _log_odds(scores: Floats) -> Floats:
    """A score is a kind of chance, and the ranker adds logarithms. Zero stays zero."""
    return np.log1p(scores.clip(min=0) / FAINT_SCORE)
