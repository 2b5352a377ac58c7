"""Draws the stretches of history, and the negatives, that the networks learn from."""

import numpy as np
import torch
from torch import Tensor

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.dataset import Dataset
from recommender.engine.neural import training
from recommender.engine.neural.embeddings import FilmTable

HALF_LIFE = 0.5  # as a share of all ratings: recent ones are drawn more often
BUSY, BUSY_POWER = 50, -0.4  # Those of raters with many more than BUSY are drawn less often.
PSEUDO_COUNT, FLATTENING = 0.1, 0.75  # of the negatives' distribution; the power is word2vec's


class Batches:
    def __init__(self, data: Dataset, table: FilmTable, dropout: float, seed: int) -> None:
        self.data, self._table, self._device = data, table, table.slots.device
        self.random = np.random.default_rng(seed)
        self.drop = training.Dropout(dropout, seed, self._device)
        recency = data.recency(HALF_LIFE)
        chances = recency * (data.per_viewer()[data.viewers] + BUSY) ** BUSY_POWER
        self._moments = np.cumsum(chances, dtype=np.float64)
        weights = (data.per_film(recency) + PSEUDO_COUNT) ** FLATTENING
        self.prior = np.log(weights / weights.sum()).astype(np.float32)
        self._negatives = np.cumsum(np.exp(self.prior), dtype=np.float64)

    def moments(self, count: int) -> Ints:
        """Positions of ratings in the data."""
        return self._draw(self._moments, count)

    def vectors(self, positions: Ints) -> Tensor:
        """Of the films of those ratings."""
        return self._table(self.tensor(self.data.films[positions]))

    def negatives(self, count: int) -> Tensor:
        """Vectors of films drawn by `prior`, so that a sampled softmax learns what to add to it."""
        return self._table(self.tensor(self._draw(self._negatives, count)))

    def around(self, moments: Ints, offsets: Ints) -> tuple[Ints, Mask]:
        """Positions at `offsets` from each moment, and which belong to the same viewer."""
        viewers = self.data.viewers[moments][..., None]
        positions = moments[..., None] + offsets
        own = (positions >= self.data.starts[viewers]) & (positions < self.data.starts[viewers + 1])
        return np.where(own, positions, moments[..., None]), own

    def tensor(self, array: Floats | Ints | Mask) -> Tensor:
        return training.tensor(array, self._device)

    def _draw(self, cumulative: Floats, count: int) -> Ints:
        return np.searchsorted(cumulative, self.random.random(count) * cumulative[-1])


def sampled_softmax_loss(positives: Tensor, negatives: Tensor, weights: Tensor) -> Tensor:
    """Cross-entropy of each positive's logit against the negatives' logits, on the last axis."""
    losses = torch.nn.functional.softplus(negatives.logsumexp(-1, keepdim=True) - positives)
    return (losses * weights).sum() / weights.sum().clamp(min=1e-6)  # A batch may have no likes.
