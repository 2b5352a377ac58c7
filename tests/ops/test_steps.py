import json

import numpy as np
import pytest
from django.core.files.storage import default_storage

from jobs.attempt import JobFailedError
from jobs.models import State
from recommender.engine.parts import Blend, Recipe, use
from recommender.engine.recipes import RECIPES
from recommender.engine.training import plan
from recommender.engine.training.pipeline import fit_here
from recommender.models import TrainingRun, TrainingStep
from recommender.serving.bridge import training_data
from recommender.training import parcels, steps

RECIPE = Recipe("light", "", Blend((use("basics"),), use("weighted_sum")))


def quietly(stage, fraction):
    pass


@pytest.fixture
def run(catalogue):
    return TrainingRun.objects.create(recipe="light", state=State.RUNNING)


def test_a_snapshot_gives_another_host_the_very_arrays_that_this_one_would_fit(run):
    data = training_data()
    recipe, copy = parcels.load(parcels.store([RECIPE, data], run.pk))
    fitted = steps.fit_together(run.pk, recipe, copy, quietly)
    np.testing.assert_equal(fitted, fit_here(RECIPE, data, quietly))


@pytest.mark.parametrize("name", RECIPES)
def test_every_recipe_has_the_same_steps_after_its_journey(name):
    arrived = parcels.load(parcels.store(RECIPES[name], 1))
    sent, received = (
        json.dumps(plan.steps(recipe, 1000), default=vars) for recipe in (RECIPES[name], arrived)
    )
    assert sent == received


def test_steps_are_fitted_again_only_if_the_data_has_changed(run):
    def fit(data):
        steps.fit_together(run.pk, RECIPE, data, quietly)
        return set(TrainingStep.objects.values_list("result", flat=True))

    first = fit(training_data())
    assert fit(training_data()) == first
    data = training_data()
    assert fit(data.where(np.arange(len(data)) > 0)).isdisjoint(first)


def test_a_step_that_fails_fails_the_run_and_names_its_signal(run, monkeypatch):
    monkeypatch.setattr(plan.Step, "run", lambda step, data: 1 / 0)
    with pytest.raises(JobFailedError, match="Popularity and genres: ZeroDivisionError"):
        steps.fit_together(run.pk, RECIPE, training_data(), quietly)


def test_a_parcel_cannot_name_a_class_outside_the_engine():
    name = parcels.store({"$class": "pathlib:Path"}, 1)
    assert default_storage.exists(name)
    with pytest.raises(ValueError, match="not one of the engine's"):
        parcels.load(name)
