"""Histories as the stars networks read them, whether drawn for training or brought by a viewer."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from recommender.engine.arrays import Floats, Ints

POOL_DOUBT = 10.0


@dataclass(frozen=True)
class Reading:
    """Several histories laid end to end, each oldest first."""

    vectors: Tensor  # of the films that appear
    films: Ints  # rows of `vectors`
    owners: Ints  # which history each film belongs to, ascending
    surprises: Floats
    ages: Floats  # one for each history, standardised

    def pooled(self, stretches: int = 1) -> Tensor:
        """Histories × stretches × twice the vectors' size: what pleased, and what was watched.

        Each history is cut into `stretches` of equal length.
        """
        lengths = np.bincount(self.owners, minlength=len(self.ages))
        places = np.arange(len(self.owners)) - (np.cumsum(lengths) - lengths)[self.owners]
        bags = self.owners * stretches + places * stretches // lengths[self.owners]
        starts = np.searchsorted(bags, np.arange(len(lengths) * stretches))
        share = (lengths[self.owners] + POOL_DOUBT) ** -0.5
        films, offsets = self.tensor(self.films), self.tensor(starts)
        sums = [
            embedding_bag(films, self.vectors, offsets, mode="sum", per_sample_weights=weights)
            for weights in map(self.tensor, (self.surprises * share, share**2 * 3))
        ]
        return torch.cat(sums, dim=1).unflatten(0, (len(lengths), stretches))

    def tensor(self, array: Floats | Ints) -> Tensor:
        kind = torch.int64 if array.dtype.kind == "i" else torch.float32
        return torch.as_tensor(array, dtype=kind, device=self.vectors.device)
