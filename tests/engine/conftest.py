import pytest

from recommender.engine.recipes import DEFAULT, RECIPES
from recommender.engine.training.pipeline import train
from tests.engine import planted
from tests.engine.starter import Starter


@pytest.fixture(scope="session")
def default_run():
    return train(RECIPES[DEFAULT], planted.dataset())


@pytest.fixture(scope="session")
def model(default_run):
    return default_run[0]


@pytest.fixture(scope="package")
def starter():
    return Starter()
