from typing import TYPE_CHECKING

import numpy as np

from recommender.engine.arrays import Floats
from recommender.engine.neural.layers import Layers, Values

if TYPE_CHECKING:
    from torch import nn

SMALLEST_MOVE = np.float32(1e-3)  # Over a shorter one, a slope would be all rounding.


class Committee(Layers):
    """Several networks of one hidden layer each, held side by side."""

    @staticmethod
    def trainable(columns: int, members: int, size: int) -> "nn.ModuleDict":
        from torch import nn

        hidden, votes = nn.Linear(columns, members * size), nn.Linear(size, members, bias=False)
        return nn.ModuleDict({"hidden": hidden, "votes": votes})

    def scores(self, features: Values) -> Values:
        """Members × rows."""
        votes = self.weights["votes.weight"]
        hidden = self.functions.silu(self.linear("hidden", features)).reshape(
            len(features), *votes.shape
        )
        return (hidden.swapaxes(0, 1) @ votes[..., None])[..., 0]

    def shares(self, features: Floats) -> Floats:
        """Integrated gradients of the mean score from zero, which one hidden layer has exactly."""
        hidden, bias = self.weights["hidden.weight"], self.weights["hidden.bias"]
        votes = self.weights["votes.weight"]
        moves = features @ hidden.T
        moves[np.abs(moves) < SMALLEST_MOVE] = SMALLEST_MOVE
        slopes = (self.functions.silu(bias + moves) - self.functions.silu(bias)) / moves
        return slopes * (votes.ravel() / len(votes)) @ hidden * features
