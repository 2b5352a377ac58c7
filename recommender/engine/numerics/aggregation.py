"""Overall stars from the four criteria, by the two networks of Hassan and Hamada (2016)."""

import numpy as np

from recommender.engine.arrays import Arrays, Floats
from recommender.engine.data.scale import CRITERIA_COUNT, HIGHEST, LOWEST, NO_VERDICT
from recommender.engine.dataset import Dataset

RATE = 0.007  # the paper's; here it falls towards zero, so that the weights settle
FEWEST_EPOCHS, FEWEST_UPDATES = 10, 500_000  # the paper's; a small site needs more epochs
STARS_PER_UNIT = (HIGHEST - LOWEST) / 12 * 13  # The paper divides marks of 1 to 13 by 13.


def learn(data: Dataset, hidden_units: int, seed: int = 0) -> Arrays:
    """Adaline if there are no hidden units. It learns from the ratings with all four scores."""
    from recommender.engine.numerics.delta_rule import adaline_epoch, backpropagation_epoch

    criteria, stars = complete(data)
    inputs, targets = _with_bias(_units(criteria)), _units(stars)
    random = np.random.default_rng(seed)
    hidden = random.normal(scale=1, size=(CRITERIA_COUNT + 1, hidden_units))
    output = random.normal(scale=0.1, size=(hidden_units or CRITERIA_COUNT) + 1)
    epochs = max(FEWEST_EPOCHS, FEWEST_UPDATES // len(inputs)) if len(inputs) else 0
    for rate in np.linspace(RATE, 0, epochs, endpoint=False):
        order = random.permutation(len(inputs))
        if hidden_units:
            backpropagation_epoch(inputs[order], targets[order], hidden, output, rate)
        else:
            adaline_epoch(inputs[order], targets[order], output, rate)
    return {"hidden": hidden, "output": output}


def predict(network: Arrays, criteria: Floats) -> Floats:
    """The criteria lie along the last axis."""
    layer = _units(criteria)
    if network["hidden"].size:
        layer = 1 / (1 + np.exp(-_with_bias(layer) @ network["hidden"]))
    return _with_bias(layer) @ network["output"] * STARS_PER_UNIT + NO_VERDICT


def complete(data: Dataset) -> tuple[Floats, Floats]:
    """The criteria and the overall stars of the ratings that score every criterion."""
    if data.criteria is None:
        return np.empty((0, CRITERIA_COUNT)), np.empty(0)
    whole = ~np.isnan(data.criteria).any(axis=1)
    return data.criteria[whole], data.stars[whole]


def _units(stars: Floats) -> Floats:
    return (stars.astype(np.float64) - NO_VERDICT) / STARS_PER_UNIT


def _with_bias(layer: Floats) -> Floats:
    return np.concatenate([layer, np.ones_like(layer[..., :1])], axis=-1)
