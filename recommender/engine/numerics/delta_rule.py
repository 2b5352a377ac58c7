"""The training loops of the two aggregation networks: one example at a time, as in the paper."""

import numba
import numpy as np

from recommender.engine.arrays import Floats


@numba.njit(cache=True, nogil=True)
def adaline_epoch(inputs: Floats, targets: Floats, output: Floats, rate: float) -> None:
    """The delta rule. Each row of `inputs` ends in a one, for the bias."""
    for example in range(len(inputs)):
        error = targets[example]
        for a in range(len(output)):
            error -= output[a] * inputs[example, a]
        for a in range(len(output)):
            output[a] += rate * error * inputs[example, a]


@numba.njit(cache=True, nogil=True)
def backpropagation_epoch(
    inputs: Floats, targets: Floats, hidden: Floats, output: Floats, rate: float
) -> None:
    """Sigmoid units (`hidden` is inputs × units) under one linear unit, whose bias comes last."""
    width, units = hidden.shape
    active = np.empty(units)
    for example in range(len(inputs)):
        error = targets[example] - output[units]
        for unit in range(units):
            total = 0.0
            for a in range(width):
                total += hidden[a, unit] * inputs[example, a]
            active[unit] = 1 / (1 + np.exp(-total))
            error -= output[unit] * active[unit]
        output[units] += rate * error
        for unit in range(units):
            blame = error * output[unit] * active[unit] * (1 - active[unit])
            output[unit] += rate * error * active[unit]
            for a in range(width):
                hidden[a, unit] += rate * blame * inputs[example, a]
