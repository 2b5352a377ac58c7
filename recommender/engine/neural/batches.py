"""Draws the stretches of history, and the rival films, that the networks learn from."""

import numpy as np
import torch
from torch import Tensor

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.dataset import Dataset


class Batches:
    def __init__(self, data: Dataset, seed: int, device: torch.device) -> None:
        self.data, self.device = data, device
        self.random = np.random.default_rng(seed)
        # Recent ratings are drawn more often, and those of very busy raters less.
        appeal = np.exp2(-data.age / 0.5) * (data.per_viewer()[data.viewers] + 50) ** -0.4
        self._moments = np.cumsum(appeal, dtype=np.float64)
        self.prior = log_prior(data)
        self._rivals = np.cumsum(np.exp(self.prior), dtype=np.float64)

    def moments(self, count: int) -> Ints:
        """Positions of ratings in the data."""
        return self._draw(self._moments, count)

    def rivals(self, count: int) -> Tensor:
        """Films drawn by `prior`, so that a sampled softmax learns what to add to it."""
        return self.tensor(self._draw(self._rivals, count))

    def around(self, moments: Ints, offsets: Ints) -> tuple[Ints, Mask]:
        """Positions at `offsets` from each moment, and which belong to the same viewer."""
        viewers = self.data.viewers[moments][..., None]
        positions = moments[..., None] + offsets
        own = (positions >= self.data.starts[viewers]) & (positions < self.data.starts[viewers + 1])
        return np.where(own, positions, moments[..., None]), own

    def tensor(self, array: Floats | Ints | Mask) -> Tensor:
        kind = torch.int64 if array.dtype.kind == "i" else torch.float32
        return torch.as_tensor(array, dtype=kind, device=self.device)

    def _draw(self, cumulative: Floats, count: int) -> Ints:
        return np.searchsorted(cumulative, self.random.random(count) * cumulative[-1])


def log_prior(data: Dataset) -> Floats:
    """Each film's smoothed log share of recent ratings."""
    weights = (data.per_film(np.exp2(-data.age / 0.5)) + 0.1) ** 0.75
    return np.log(weights / weights.sum()).astype(np.float32)


def sampled_softmax_loss(wanted: Tensor, rivals: Tensor, weights: Tensor) -> Tensor:
    """Cross-entropy of each wanted film's logit against the rivals' logits, on the last axis."""
    losses = torch.nn.functional.softplus(rivals.logsumexp(-1, keepdim=True) - wanted)
    return (losses * weights).sum() / weights.sum().clamp(min=1e-6)
