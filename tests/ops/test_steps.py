import numpy as np
import pytest

from jobs import array_store
from jobs.attempt import JobFailedError
from jobs.models import State
from recommender.engine.parts import Blend, Recipe, use
from recommender.engine.recipes import RECIPES
from recommender.engine.training.pipeline import fit_steps
from recommender.engine.training.plan import Plan, Step
from recommender.engine_inputs import training_data
from recommender.models import TrainingRun, TrainingStep
from recommender.training import steps
from tests.engine import planted

RECIPE = Recipe("light", "", Blend((use("basics"),), use("weighted_sum")))


def quietly(stage, fraction):
    pass


@pytest.fixture
def run(catalogue):
    return TrainingRun.objects.create(recipe="light", state=State.RUNNING)


def through_storage(plan):
    return Plan.from_snapshot(array_store.load(array_store.save("steps/1-", plan.to_snapshot())))


def test_a_snapshot_gives_another_host_the_very_arrays_that_this_one_would_fit(run):
    plan = Plan(RECIPE, training_data())
    fitted = steps.fit_together(run.pk, through_storage(plan), quietly)
    np.testing.assert_equal(fitted, fit_steps(plan, quietly))


@pytest.mark.parametrize("name", RECIPES)
def test_every_recipe_reaches_another_host_unchanged(name):
    assert through_storage(Plan(RECIPES[name], planted.dataset())).recipe == RECIPES[name]


def test_steps_are_fitted_again_only_if_the_data_has_changed(run):
    def fit(data):
        steps.fit_together(run.pk, Plan(RECIPE, data), quietly)
        return set(TrainingStep.objects.values_list("result", flat=True))

    first = fit(training_data())
    assert fit(training_data()) == first
    data = training_data()
    assert fit(data.where(np.arange(len(data)) > 0)).isdisjoint(first)


def test_a_step_that_fails_fails_the_run_and_names_its_signal(run, monkeypatch):
    monkeypatch.setattr(Step, "run", lambda step, data: 1 / 0)
    with pytest.raises(JobFailedError, match="Popularity and genres: ZeroDivisionError"):
        steps.fit_together(run.pk, Plan(RECIPE, training_data()), quietly)
