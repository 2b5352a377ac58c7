"""The measures of predicted stars and of lists."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Floats, Ints, unit_rows
from recommender.engine.dataset import Dataset
from recommender.engine.numerics.metrics import TOP, ndcg, rmse

Figures = dict[str, float]

# Each count, with the measures that are taken over it.
MEASURES = {
    "ratings": ("rmse", "mae", "correlation", "own_rmse", "own_mae"),
    "lists": ("precision", "recall", "ndcg", "coverage", "novelty", "diversity"),
}


def star_figures(predicted: Floats, actual: Floats, stars_per_mark: float = 1.0) -> Figures:
    """Errors in stars and, as "own", on the scale that the ratings were given in."""
    if not len(actual):
        return {}
    errors = {"rmse": rmse(predicted, actual), "mae": float(np.abs(predicted - actual).mean())}
    figures = {"ratings": len(actual), **errors}
    figures |= {f"own_{name}": error / stars_per_mark for name, error in errors.items()}
    if np.ptp(predicted) and np.ptp(actual):
        figures["correlation"] = float(np.corrcoef(predicted, actual)[0, 1])
    return figures


@dataclass(frozen=True)
class ListMetrics:
    training: Dataset

    def figures(self, lists: Sequence[Ints], liked: Sequence[Ints]) -> Figures:
        """Judges each list on the films that its viewer went on to like, if there are any."""
        judged = [(picks, own) for picks, own in zip(lists, liked, strict=True) if len(own)]
        if not judged:
            return {}
        each = [self._one(picks, own) for picks, own in judged]
        shown = np.unique(np.concatenate([picks for picks, _ in judged]))
        means = {name: float(np.mean([one[name] for one in each])) for name in each[0]}
        return {"lists": len(judged), **means, "coverage": len(shown) / self.training.shape[1]}

    def _one(self, picks: Ints, liked: Ints) -> Figures:
        hits = np.isin(picks, liked)
        return {
            "precision": hits.sum() / TOP,
            "recall": hits.sum() / len(liked),
            "ndcg": ndcg(hits, len(liked)),
            "novelty": self._surprisal[picks].sum() / max(len(picks), 1),
            "diversity": self._diversity(picks),
        }

    def _diversity(self, picks: Ints) -> float:
        """One less the mean cosine between the audiences of two picks."""
        if len(picks) < 2:
            return 0.0
        audiences = self._audiences[picks]
        cosines = (audiences @ audiences.T).toarray()
        return 1 - float(cosines[np.triu_indices(len(picks), 1)].mean())

    @cached_property
    def _surprisal(self) -> Floats:
        """In bits: a film that half of the viewers rated has one."""
        viewers = np.count_nonzero(self.training.per_viewer())
        return -np.log2(np.maximum(self.training.counts, 1) / viewers)

    @cached_property
    def _audiences(self) -> sparse.csr_array:
        return unit_rows(sparse.csr_array(self.training.matrix().T))


def averaged(folds: Sequence[Figures]) -> Figures:
    """Counts add up; a measure is its mean over the folds, weighted by its count."""
    figures: Figures = {}
    for count, measures in MEASURES.items():
        if total := sum(fold.get(count, 0) for fold in folds):
            figures[count] = total
        for name in measures:
            if taken := [(fold[name], fold[count]) for fold in folds if name in fold]:
                values, weights = zip(*taken, strict=True)
                figures[name] = float(np.average(values, weights=weights))
    return figures
