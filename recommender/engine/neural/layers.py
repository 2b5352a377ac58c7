"""Layers that run on torch's tensors while they train, and on NumPy's arrays when they serve.

So a network's mathematics is written once, and yet a web process never has to load torch.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any, Self, TypeAlias

import numpy as np

from recommender.engine.arrays import Arrays, unnest

Values: TypeAlias = Any  # an array or a tensor


@dataclass(frozen=True)
class Layers:
    """Subclasses are networks. Weights are named and shaped as in torch's own layers."""

    weights: Mapping[str, Values]
    library: ModuleType = np

    @classmethod
    def stored(cls, name: str, arrays: Arrays) -> Self:
        # Column by column, so that a matrix's transpose is contiguous and multiplies faster.
        return cls({key: np.asfortranarray(own) for key, own in unnest(name, arrays).items()})

    def linear(self, name: str, values: Values) -> Values:
        weight, bias = self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias")
        return _affine(values, weight, bias)

    def silu(self, values: Values) -> Values:
        half = values / 2
        return half * self.library.tanh(half) + half

    def gru(self, name: str, steps: Values) -> Values:
        """The state after each step, as from `torch.nn.GRU`: steps × sequences × size."""
        kinds = ("weight_ih", "bias_ih", "weight_hh", "bias_hh")
        reading, reading_bias, memory, memory_bias = (self.weights[f"{name}.{k}"] for k in kinds)
        size, tanh = memory.shape[1], self.library.tanh
        inputs = _affine(steps, reading, reading_bias)
        state, states = self.library.zeros_like(inputs[0, :, :size]), []
        for for_gates, for_news in zip(inputs[..., :-size], inputs[..., -size:], strict=True):
            recalled = state @ memory.T + memory_bias
            gates = 0.5 + 0.5 * tanh(0.5 * (for_gates + recalled[:, :-size]))  # the sigmoid
            news = tanh(for_news + gates[:, :size] * recalled[:, -size:])
            state = news + gates[:, size:] * (state - news)
            states.append(state)
        return self.library.stack(states)


def _affine(values: Values, weight: Values, bias: Values | None) -> Values:
    """As one product: NumPy would make one for each entry of the leading axes."""
    rows = values.reshape(-1, values.shape[-1]) @ weight.T
    if bias is not None:
        rows += bias
    return rows.reshape(*values.shape[:-1], len(weight))
