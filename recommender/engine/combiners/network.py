from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from recommender.engine.arrays import Arrays, Floats, nest, unpacked
from recommender.engine.combiners.base import Combiner, Examples
from recommender.engine.neural.layers import Layers, Values

FURTHEST = 6.0  # standard deviations from the mean; a wilder feature counts as this far
LEAST_SPREAD = 1e-3  # so that a constant column stays finite
SCALING_ROWS = 100_000  # enough to estimate each column's mean and spread
NOISE_ROWS = 4096  # drawn once, since fresh noise for every step would take longer than the step
FEWEST_STEPS = 100
PADDING_PENALTY = 1e4  # takes the padding of a short list out of its softmax
SMALLEST_MOVE = np.float32(1e-3)  # Over a shorter one, a slope would be all rounding.


class Mlps(Layers):
    """Several networks of one hidden layer each, held side by side."""

    @staticmethod
    def layers(nn: Any, columns: int, members: int, size: int) -> dict[str, Any]:
        hidden, votes = nn.Linear(columns, members * size), nn.Linear(size, members, bias=False)
        return {"hidden": hidden, "votes": votes}

    def scores(self, features: Values) -> Values:
        """Members × rows."""
        votes = self.weights["votes.weight"]
        hidden = self.functions.silu(self.linear("hidden", features))
        by_member = hidden.reshape(len(features), *votes.shape).swapaxes(0, 1)
        return (by_member @ votes[..., None])[..., 0]

    def shares(self, features: Floats) -> Floats:
        """Integrated gradients of the mean score from zero, which one hidden layer has exactly."""
        hidden, bias = self.weights["hidden.weight"], self.weights["hidden.bias"]
        votes = self.weights["votes.weight"]
        moves = features @ hidden.T
        moves[np.abs(moves) < SMALLEST_MOVE] = SMALLEST_MOVE
        slopes = (self.functions.silu(bias + moves) - self.functions.silu(bias)) / moves
        return slopes * (votes.ravel() / len(votes)) @ hidden * features


@dataclass(frozen=True, kw_only=True)
class Network(Combiner):
    """A listwise ranker: the mean of small MLPs, each trained by a softmax over every list.

    The examples come from few viewers and fewer hit films, which trees tend to memorise. Noise
    on the inputs prevents that, and a smooth score responds to every single like.
    """

    members: PositiveInt = 3  # MLPs
    size: PositiveInt = 32  # hidden units
    epochs: PositiveFloat = 6
    batch: PositiveInt = 64  # lists
    noise: NonNegativeFloat = 0.3  # in standard deviations
    rate: PositiveFloat = 0.01  # learning rate
    decay: NonNegativeFloat = 0.05  # weight decay

    _mlps = unpacked("mlps", Mlps.stored)

    def learn(self, examples: Examples, directions: Sequence[int]) -> Arrays:
        import torch

        from recommender.engine.neural import training

        if examples.lists is None:
            raise TypeError("The network combiner orders films; it cannot predict stars.")
        sample = examples.features[:: 1 + len(examples.features) // SCALING_ROWS]
        scale = {"centre": sample.mean(axis=0), "spread": sample.std(axis=0) + LEAST_SPREAD}
        features = torch.from_numpy(_standardised(examples.features, scale))
        targets, lengths = torch.tensor(examples.targets), torch.tensor(examples.lists)
        firsts = lengths.cumsum(0) - lengths
        mlps, weights = training.trainable(Mlps, len(directions), self.members, self.size)
        training.assembled([weights], seed=0, device=features.device)
        random = torch.Generator().manual_seed(0)
        noise = self.noise * torch.randn(NOISE_ROWS, len(directions), generator=random)

        def loss() -> Values:
            lists = torch.randint(len(lengths), (self.batch, 1), generator=random)
            places = torch.arange(int(lengths[lists].max()))
            real = places < lengths[lists]
            rows = (firsts[lists] + places) * real
            jitter = noise[torch.randint(len(noise), rows.shape, generator=random)]
            scores = mlps.scores((features[rows] + jitter).flatten(0, 1))
            chances = (scores.unflatten(1, rows.shape) - PADDING_PENALTY * ~real).log_softmax(dim=2)
            return -(chances.mean(dim=0) * targets[rows] * real).sum() / self.batch

        steps = FEWEST_STEPS + int(self.epochs * len(lengths) / self.batch)
        curve = training.optimise(weights, loss, steps=steps, rate=self.rate, decay=self.decay)
        return {**scale, **curve, **nest("mlps", training.to_arrays(weights))}

    @cached_property
    def _typical_score(self) -> Floats:
        return self._mlps.scores(np.zeros_like(self.arrays["centre"])[None]).mean()

    def predict(self, features: Floats) -> Floats:
        scores = self._mlps.scores(_standardised(features, self.arrays))
        return scores.mean(axis=0) - self._typical_score

    def contributions(self, features: Floats) -> Floats:
        return self._mlps.shares(_standardised(features, self.arrays))


def _standardised(features: Floats, scale: Arrays) -> Floats:
    standard = features - scale["centre"]
    standard /= scale["spread"]
    return standard.clip(-FURTHEST, FURTHEST, out=standard)
