from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Arrays, Floats, nest
from recommender.engine.combiners.base import Combiner, Examples
from recommender.engine.neural.committee import Committee
from recommender.engine.neural.layers import Values

FURTHEST = 6.0  # spreads from the centre; a wilder feature counts as this far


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
        import torch

        from recommender.engine.neural import training

        if examples.lists is None:
            raise TypeError("The network combiner orders films; it cannot predict stars.")
        sample = examples.features[:: 1 + len(examples.features) // 100_000]
        scale = {"centre": sample.mean(axis=0), "spread": sample.std(axis=0) + 1e-3}
        features = torch.from_numpy(_standardised(examples.features, scale))
        targets, lengths = torch.tensor(examples.targets), torch.tensor(examples.lists)
        firsts = lengths.cumsum(0) - lengths
        weights = Committee.trainable(len(directions), self.members, self.size)
        training.initialise(weights, seed=0)
        committee = training.learning(Committee, weights)
        random = torch.Generator().manual_seed(0)
        # Drawing fresh noise for every step would take longer than the step.
        noise = self.noise * torch.randn(4096, len(directions), generator=random)

        def loss() -> Values:
            lists = torch.randint(len(lengths), (self.batch, 1), generator=random)
            places = torch.arange(int(lengths[lists].max()))
            real = places < lengths[lists]
            rows = (firsts[lists] + places) * real
            jitter = noise[torch.randint(len(noise), rows.shape, generator=random)]
            scores = committee.scores((features[rows] + jitter).flatten(0, 1))
            chances = (scores.unflatten(1, rows.shape) - 1e4 * ~real).log_softmax(dim=2)
            return -(chances.mean(dim=0) * targets[rows] * real).sum() / self.batch

        steps = 100 + int(self.epochs * len(lengths) / self.batch)
        curve = training.optimise(weights, loss, steps=steps, rate=self.rate, decay=self.decay)
        return {**scale, **curve, **nest("committee", training.to_arrays(weights))}

    @cached_property
    def _committee(self) -> Committee:
        return Committee.stored("committee", self.arrays)

    @cached_property
    def _typical_score(self) -> Floats:
        return self._committee.scores(np.zeros_like(self.arrays["centre"])[None]).mean()

    def predict(self, features: Floats) -> Floats:
        scores = self._committee.scores(_standardised(features, self.arrays))
        return scores.mean(axis=0) - self._typical_score

    def contributions(self, features: Floats) -> Floats:
        return self._committee.shares(_standardised(features, self.arrays))


def _standardised(features: Floats, scale: Arrays) -> Floats:
    standard = features - scale["centre"]
    standard /= scale["spread"]
    return standard.clip(-FURTHEST, FURTHEST, out=standard)
