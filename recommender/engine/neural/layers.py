"""Layers that run on torch's tensors while they train, and on NumPy's arrays when they serve.

So a network's mathematics is written once, and yet a web process never has to load torch.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from types import ModuleType, SimpleNamespace
from typing import Any, Self, TypeAlias

import numpy as np
from scipy.special import expit

from recommender.engine.arrays import Arrays, Floats, unnest

Values: TypeAlias = Any  # an array or a tensor
FEW = 256  # values, below which one slow call to a sigmoid beats several quick ones
HIDDEN = 16  # units of NeuMF's MLP


def _linear(values: Floats, weight: Floats, bias: Floats | None) -> Floats:
    # As one product: NumPy would make one for each entry of the leading axes.
    rows = values.reshape(-1, values.shape[-1]) @ weight.T
    if bias is not None:
        rows += bias
    return rows.reshape(*values.shape[:-1], len(weight))


def _sigmoid(values: Floats) -> Floats:
    return expit(values) if values.size < FEW else np.tanh(values * 0.5) * 0.5 + 0.5


def _silu(values: Floats) -> Floats:
    half = values * 0.5
    return half * np.tanh(half) + half


# For arrays, the few functions of `torch.nn.functional` that the layers use.
FUNCTIONS = SimpleNamespace(
    linear=_linear, relu=partial(np.maximum, 0), sigmoid=_sigmoid, silu=_silu
)


@dataclass(frozen=True)
class Layers:
    """Subclasses are networks, whose `layers` declares their weights with `torch.nn`."""

    weights: Mapping[str, Values]
    library: ModuleType = np
    functions: Any = field(default_factory=lambda: FUNCTIONS)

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
        w_input, b_input, w_state, b_state = (self.weights[f"{name}.{k}"] for k in kinds)
        linear, sigmoid = self.functions.linear, self.functions.sigmoid

        def thirds(values: Values) -> Values:
            return values.reshape(*values.shape[:-1], 3, -1).swapaxes(-2, -3)

        inputs = thirds(linear(steps, w_input, b_input))
        state, states = self.library.zeros_like(inputs[0, 0]), []
        for reset, update, new in inputs:
            for_reset, for_update, for_new = thirds(linear(state, w_state, b_state))
            new = self.library.tanh(new + sigmoid(reset + for_reset) * for_new)
            state = new + sigmoid(update + for_update) * (state - new)
            states.append(state)
        return self.library.stack(states)


class NeuMf(Layers):
    """NeuMF: the dot product of viewer and film vectors, plus an MLP over both."""

    @staticmethod
    def layers(nn: Any, size: int) -> dict[str, Any]:
        return {
            "encoder": nn.Linear(2 * size, size),
            "viewer_side": nn.Linear(size, HIDDEN),
            "film_side": nn.Linear(size, HIDDEN, bias=False),
            "output": nn.Linear(HIDDEN, 1),
        }

    def viewers(self, pooled: Values) -> Values:
        """From two means of each viewer's film vectors, end to end."""
        return self.linear("encoder", pooled)

    def match(self, viewers: Values, films: Values) -> Values:
        """One number for each pair. All axes but the last are broadcast."""
        hidden = self.linear("viewer_side", viewers) + self.linear("film_side", films)
        product = self.library.einsum("...a,...a->...", viewers, films)
        return product + self.linear("output", self.functions.relu(hidden))[..., 0]
