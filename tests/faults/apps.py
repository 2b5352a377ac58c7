from dataclasses import replace

from django.apps import AppConfig
from django.conf import settings

from tests.faults.gates import STEP, Gate


class FaultsConfig(AppConfig):
    name = "tests.faults"

    def ready(self):
        use_a_light_recipe()
        put_up_gates()


def use_a_light_recipe():
    """Every stage of the default recipe, with signals that take no time."""
    from recommender.engine.parts import Blend, use
    from recommender.engine.recipes import DEFAULT, RECIPES

    blend = Blend((use("basics"),), use("weighted_sum"))
    order = replace(blend, retrievers={"basics.fame": 30})
    RECIPES[DEFAULT] = replace(RECIPES[DEFAULT], stars=blend, order=order)


def put_up_gates():
    from jobs.attempt import Attempt
    from recommender.engine.training.plan import Step

    report, fit = Attempt.progress, Step.run

    def progress(attempt, stage, fraction):
        report(attempt, stage, fraction)
        Gate(settings.MATINEE_HOME, attempt.job._meta.db_table).arrive(stage)

    def run(step, data):
        Gate(settings.MATINEE_HOME, STEP).arrive(STEP)
        return fit(step, data)

    Attempt.progress, Step.run = progress, run
