from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from recommender.engine.recipes import RECIPES
from recommender.engine.training.pipeline import train
from tests.engine import planted


@pytest.fixture(scope="session")
def data():
    return planted.dataset()


@pytest.fixture(scope="session")
def scored(data):
    """The same ratings, where story follows the overall stars and odd rows have fine visuals."""
    criteria = data.stars[:, None] + np.random.default_rng(0).normal(0, 0.6, (len(data), 4))
    criteria[:, 0] = data.stars
    criteria[:, 3] += np.where(data.films % 2, 1, -1)
    return replace(data, criteria=criteria.clip(0.5, 5).astype(np.float16))


@pytest.fixture(scope="session")
def trained(scored):
    """Gives a recipe's model and report, training it on first use."""
    return cache(lambda name: train(RECIPES[name], scored))
