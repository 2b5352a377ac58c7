"""Which stored tunings training uses."""

import logging

from django.db import transaction

from recommender.engine.errors import BadExperiment
from recommender.engine.evaluation.search import Settings
from recommender.engine.evaluation.variations import with_settings
from recommender.engine.parts import Recipe
from recommender.engine.recipes import RECIPES
from recommender.models import TrainingRun, Tuning

logger = logging.getLogger(__name__)


def tuned(recipe: Recipe) -> tuple[Recipe, dict[Tuning, Settings]]:
    """The recipe with its tunings applied, and the settings of each that still fit it."""
    applied: dict[Tuning, Settings] = {}
    for tuning in Tuning.objects.filter(recipe=recipe.name, in_use=True):
        for name, value in tuning.settings.items():
            try:
                recipe = with_settings(recipe, {name: value})
                applied.setdefault(tuning, {})[name] = value
            except BadExperiment as error:
                logger.warning("%s of %s no longer fits, and is ignored. %s", name, tuning, error)
    return recipe, applied


def recipe_for(run: TrainingRun) -> Recipe:
    """What the run is to train. The run keeps a note of the tunings in it."""
    recipe, applied = tuned(RECIPES[run.recipe])
    run.tunings.set(list(applied))
    return recipe


def stamp() -> str:
    """Changes whenever the tunings in use do."""
    return ",".join(map(str, Tuning.objects.filter(in_use=True).values_list("pk", flat=True)))


@transaction.atomic
def use(tuning: Tuning) -> None:
    others = Tuning.objects.filter(recipe=tuning.recipe, blend=tuning.blend)
    list(others.select_for_update())  # Two admins' choices take turns.
    others.update(in_use=False)
    others.filter(pk=tuning.pk).update(in_use=True)


def stop_using(tuning: Tuning) -> None:
    Tuning.objects.filter(pk=tuning.pk).update(in_use=False)
