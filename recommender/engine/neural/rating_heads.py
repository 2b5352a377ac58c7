"""The torch modules of the networks that predict stars.

Each has `encode`, from histories to viewers' vectors, and `forward`, from those to stars.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from recommender.engine.arrays import Floats, Ints
from recommender.engine.data.scale import LIKED
from recommender.engine.neural import training
from recommender.engine.neural.embeddings import FIELDS
from recommender.engine.neural.layers import NeuMf

POOL_SHRINKAGE = 10.0  # pseudo-films, so that a short history pools to less
WATCHED_GAIN, PRODUCT_GAIN, AGE_GAIN = 3, 10, 0.1  # These bring inputs to a like scale.
ODDS_PER_STAR = 2.0  # The like head starts from even odds half a star below a like.


@dataclass(frozen=True)
class HistoryBatch:
    """Several histories laid end to end, each oldest first."""

    vectors: Tensor  # of the films that appear
    films: Ints  # rows of `vectors`
    owners: Ints  # which history each film belongs to, ascending
    residuals: Floats
    ages: Floats  # one for each history, standardised

    def pooled(self, stretches: int = 1) -> Tensor:
        """Histories × stretches × twice the vectors' size: by residual, and by mere watching.

        Each history is cut into `stretches` of equal length.
        """
        lengths = np.bincount(self.owners, minlength=len(self.ages))
        places = np.arange(len(self.owners)) - (np.cumsum(lengths) - lengths)[self.owners]
        bags = self.owners * stretches + places * stretches // lengths[self.owners]
        starts = np.searchsorted(bags, np.arange(len(lengths) * stretches))
        share = (lengths[self.owners] + POOL_SHRINKAGE) ** -0.5
        films, offsets = self.tensor(self.films), self.tensor(starts)
        sums = [
            embedding_bag(films, self.vectors, offsets, mode="sum", per_sample_weights=weights)
            for weights in map(self.tensor, (self.residuals * share, share**2 * WATCHED_GAIN))
        ]
        return torch.cat(sums, dim=1).unflatten(0, (len(lengths), stretches))

    def tensor(self, array: Floats | Ints) -> Tensor:
        return training.tensor(array, self.vectors.device)


class NcfHead(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.neumf, self.weights = training.trainable(NeuMf, size)

    def encode(self, histories: HistoryBatch) -> Tensor:
        return self.neumf.viewers(histories.pooled()[:, 0])

    def forward(
        self, viewers: Tensor, films: Tensor, film_means: Tensor, user_bias: Tensor
    ) -> Tensor:
        return (film_means + user_bias + self.neumf.match(viewers, films))[..., None]


class RnnHead(nn.Module):
    def __init__(self, size: int, stretches: int) -> None:
        super().__init__()
        self.stretches = stretches
        self.rnn = nn.GRU(2 * size, size, batch_first=True)
        self.taste = nn.Linear(size, size + 1)

    def encode(self, histories: HistoryBatch) -> Tensor:
        states, _ = self.rnn(histories.pooled(self.stretches))
        return self.taste(states.sum(dim=1))

    def forward(
        self, viewers: Tensor, films: Tensor, film_means: Tensor, user_bias: Tensor
    ) -> Tensor:
        product = torch.einsum("...a,...a->...", viewers[..., :-1], films)
        return (film_means + user_bias + viewers[..., -1] + product)[..., None]


class MultitaskHead(nn.Module):
    def __init__(self, size: int, hidden: int, inputs: Sequence[str]) -> None:
        super().__init__()
        self.knows_viewer, self.knows_age = "viewer" in inputs, "age" in inputs
        width = size * len(FIELDS)
        self.taste = nn.Linear(2 * width + 1, size)
        # One layer over the joined embeddings, in parts so that none is repeated for every pair.
        self.from_viewer = nn.Linear(size, hidden)
        self.from_film = nn.Linear(width, hidden, bias=False)
        self.from_product = nn.Linear(size, hidden, bias=False)
        self.heads = nn.Linear(hidden, 2)

    def encode(self, histories: HistoryBatch) -> Tensor:
        age = histories.tensor(histories.ages)[:, None] * AGE_GAIN * self.knows_age
        return self.taste(torch.cat([histories.pooled()[:, 0] * self.knows_viewer, age], dim=1))

    def forward(
        self, viewers: Tensor, films: Tensor, film_means: Tensor, user_bias: Tensor
    ) -> Tensor:
        product = PRODUCT_GAIN * viewers * films.unflatten(-1, (len(FIELDS), -1)).sum(dim=-2)
        shared = self.from_viewer(viewers) + self.from_film(films) + self.from_product(product)
        baseline = film_means + user_bias * self.knows_viewer
        odds = (baseline - LIKED + 0.5) * ODDS_PER_STAR
        return torch.stack([baseline, odds], dim=-1) + self.heads(torch.relu(shared))
