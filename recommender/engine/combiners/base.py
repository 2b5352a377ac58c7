from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Arrays, Floats, Ints
from recommender.engine.parts import Component


@dataclass(frozen=True)
class Examples:
    """Signals' scores for held-out films, beside what happened."""

    features: Floats  # examples × columns
    targets: Floats
    # For ordering: the lengths of the lists within which examples compete. None for stars.
    lists: Ints | None = None

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        lists = [part.lists for part in parts if part.lists is not None]
        return cls(
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.targets for part in parts]),
            np.concatenate(lists) if lists else None,
        )

    def derivatives(self, scores: Floats) -> tuple[Floats, Floats]:
        """Gradient and diagonal Hessian of the loss: squared error, or softmax within each list."""
        if self.lists is None:
            return scores - self.targets, np.ones_like(scores)
        firsts = np.cumsum(self.lists) - self.lists
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), self.lists))
        chances = odds / np.repeat(np.add.reduceat(odds, firsts), self.lists)
        expected = chances * np.repeat(np.add.reduceat(self.targets, firsts), self.lists)
        return expected - self.targets, expected * (1 - chances) + 1e-6  # never quite flat


@dataclass(frozen=True, kw_only=True)
class Combiner(Component, ABC):
    @abstractmethod
    def learn(self, examples: Examples, directions: Sequence[int]) -> Arrays:
        """`directions` has a 1 for each column that must never count against a film."""

    @abstractmethod
    def predict(self, features: Floats) -> Floats:
        """One number for each row of features."""

    @abstractmethod
    def contributions(self, features: Floats) -> Floats:
        """Each column's share of each prediction; the shares sum to it, less a constant."""
