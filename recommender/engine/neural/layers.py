"""Layers that run on torch's tensors while they train, and on NumPy's arrays when they serve.

So a network's mathematics is written once, and yet a web process never has to load torch.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Self, TypeAlias

import numpy as np

from recommender.engine.arrays import Arrays, unnest
from recommender.engine.neural import functions

Values: TypeAlias = Any  # an array or a tensor


@dataclass(frozen=True)
class Layers:
    """Subclasses are networks. Weights are named and shaped as in torch's own layers."""

    weights: Mapping[str, Values]
    library: ModuleType = np
    functions: ModuleType = functions

    @classmethod
    def stored(cls, name: str, arrays: Arrays) -> Self:
        # Column by column, so that a matrix's transpose is contiguous and multiplies faster.
        return cls({key: np.asfortranarray(own) for key, own in unnest(name, arrays).items()})

    def linear(self, name: str, values: Values) -> Values:
        weight, bias = self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias")
        return self.functions.linear(values, weight, bias)

    def gru(self, name: str, steps: Values) -> Values:
        """The state after each step, as from `torch.nn.GRU`: steps × sequences × size."""
        kinds = ("weight_ih", "bias_ih", "weight_hh", "bias_hh")
        reading, reading_bias, memory, memory_bias = (self.weights[f"{name}.{k}"] for k in kinds)
        linear, sigmoid = self.functions.linear, self.functions.sigmoid

        def thirds(values: Values) -> Values:
            return values.reshape(*values.shape[:-1], 3, -1).swapaxes(-2, -3)

        inputs = thirds(linear(steps, reading, reading_bias))
        state, states = self.library.zeros_like(inputs[0, 0]), []
        for reset, keep, news in inputs:
            for_reset, for_keep, for_news = thirds(linear(state, memory, memory_bias))
            news = self.library.tanh(news + sigmoid(reset + for_reset) * for_news)
            state = news + sigmoid(keep + for_keep) * (state - news)
            states.append(state)
        return self.library.stack(states)
