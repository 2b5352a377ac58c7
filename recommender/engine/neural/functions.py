"""For arrays, the few functions of `torch.nn.functional` that the layers use."""

import numpy as np
from scipy.special import expit

from recommender.engine.arrays import Floats

FEW = 256  # values, below which one slow call beats several quick ones


def linear(values: Floats, weight: Floats, bias: Floats | None) -> Floats:
    # As one product: NumPy would make one for each entry of the leading axes.
    rows = values.reshape(-1, values.shape[-1]) @ weight.T
    if bias is not None:
        rows += bias
    return rows.reshape(*values.shape[:-1], len(weight))


def relu(values: Floats) -> Floats:
    return np.maximum(values, 0)


def sigmoid(values: Floats) -> Floats:
    return expit(values) if values.size < FEW else np.tanh(values * 0.5) * 0.5 + 0.5


def silu(values: Floats) -> Floats:
    half = values * 0.5
    return half * np.tanh(half) + half
