from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.functional import silu

from recommender.engine.arrays import Arrays, Floats, nest, unnest
from recommender.engine.combiners.base import Combiner, Examples
from recommender.engine.neural import training

FURTHEST = 6.0  # spreads from the centre; a wilder feature counts as this far


class Committee(nn.Module):
    """Several networks of one hidden layer each, held side by side."""

    def __init__(self, columns: int, members: int, size: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(columns, members * size)
        self.votes = nn.Parameter(torch.empty(members, size))

    def forward(self, features: Tensor) -> Tensor:
        """Each member's score, on a new last axis."""
        return silu(self.hidden(features)) @ torch.block_diag(*self.votes).T


@dataclass(frozen=True, kw_only=True)
class Network(Combiner):
    """Orders films by the mean of small networks, each trained with a softmax over every list.

    The examples come from few viewers and fewer hit films, which trees tend to memorise. Noise
    on the inputs prevents that, and a smooth score responds to every single like.
    """

    members: int = 3
    size: int = 32
    epochs: float = 6
    batch: int = 64
    noise: float = 0.3
    rate: float = 0.01
    decay: float = 0.05

    def learn(self, examples: Examples, directions: Sequence[int]) -> Arrays:
        if examples.lists is None:
            raise TypeError("The network combiner orders films; it cannot predict stars.")
        sample = examples.features[:: 1 + len(examples.features) // 100_000]
        scale = {"centre": sample.mean(axis=0), "spread": sample.std(axis=0) + 1e-3}
        features, targets = _standardised(examples.features, scale), torch.tensor(examples.targets)
        lengths = torch.tensor(examples.lists)
        firsts = lengths.cumsum(0) - lengths
        committee = Committee(len(directions), self.members, self.size)
        training.initialise(committee, seed=0)
        random = torch.Generator().manual_seed(0)
        # Drawing fresh noise for every step would take longer than the step.
        noise = self.noise * torch.randn(4096, len(directions), generator=random)

        def loss() -> Tensor:
            lists = torch.randint(len(lengths), (self.batch, 1), generator=random)
            places = torch.arange(int(lengths[lists].max()))
            real = places < lengths[lists]
            rows = (firsts[lists] + places) * real
            jitter = noise[torch.randint(len(noise), rows.shape, generator=random)]
            scores = committee(features[rows] + jitter) - 1e4 * ~real[..., None]
            return (
                -(scores.log_softmax(dim=1).mean(dim=2) * targets[rows] * real).sum() / self.batch
            )

        steps = 100 + int(self.epochs * len(lengths) / self.batch)
        curve = training.optimise(committee, loss, steps=steps, rate=self.rate, decay=self.decay)
        return {**scale, **curve, **nest("committee", training.to_arrays(committee))}

    @cached_property
    def _committee(self) -> Committee:
        empty = Committee(len(self.arrays["centre"]), self.members, self.size)
        return training.from_arrays(empty, unnest("committee", self.arrays))

    @cached_property
    def _typical_score(self) -> Tensor:
        return self._committee(torch.zeros(len(self.arrays["centre"]))).mean()

    def predict(self, features: Floats) -> Floats:
        scores = self._committee(_standardised(features, self.arrays)).mean(dim=-1)
        return (scores - self._typical_score).numpy()

    def contributions(self, features: Floats) -> Floats:
        """Integrated gradients from the centre, which one hidden layer allows in closed form."""
        standard, hidden = _standardised(features, self.arrays), self._committee.hidden
        moves = standard @ hidden.weight.T
        moves = torch.where(moves.abs() < 1e-3, 1e-3, moves)
        slopes = (silu(hidden.bias + moves) - silu(hidden.bias)) / moves
        votes = self._committee.votes.flatten() / self.members
        return (slopes * votes @ hidden.weight * standard).numpy()


def _standardised(features: Floats, scale: Arrays) -> Tensor:
    standard = features - scale["centre"]
    standard /= scale["spread"]
    return torch.from_numpy(standard.clip(-FURTHEST, FURTHEST, out=standard))
