"""Chooses the live model, and which others to keep."""

import logging

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from jobs.models import UNFINISHED
from recommender.models import TrainingRun, TrainingStep
from recommender.training import files, forgetting, scheduling

logger = logging.getLogger(__name__)


@transaction.atomic
def make_live(run: TrainingRun) -> bool:
    """Switches every web process to the run's model. False if that model is no longer kept."""
    if run.pk not in _lock_kept():
        return False
    TrainingRun.objects.filter(is_live=True).update(is_live=False)
    TrainingRun.objects.filter(pk=run.pk).update(is_live=True, went_live_at=timezone.now())
    forgetting.drop_marked_models()
    return True


@transaction.atomic
def retire_unreadable(run: TrainingRun, cause: str) -> None:
    """Falls back to the model that was live before, and trains a replacement."""
    _lock_kept()
    if not TrainingRun.objects.filter(pk=run.pk, is_live=True).update(is_live=False, damage=cause):
        return  # Another process noticed first.
    logger.error("The model of run %s cannot be loaded, so it is being replaced: %s", run.pk, cause)
    if earlier := TrainingRun.kept().exclude(went_live_at=None).order_by("-went_live_at").first():
        make_live(earlier)
    scheduling.request_training(scheduling.known_recipe(run.recipe), TrainingRun.Trigger.REPAIR)


def prune() -> None:
    """Keeps the live model and the newest few. The runs and their figures all stay."""
    with transaction.atomic():
        newest = _lock_kept()[: settings.KEPT_MODELS]
        old = TrainingRun.objects.filter(is_live=False).exclude(UNFINISHED).exclude(pk__in=newest)
        old.exclude(bundle="").update(bundle="")

    # Going by the files also clears what crashed attempts left. They are listed before the rows
    # are read, in one query, so a run that finishes meanwhile cannot lose its bundle.
    bundles, step_files = files.runs_of(files.MODELS), files.runs_of(files.STEPS)
    wanted = TrainingRun.objects.filter(UNFINISHED | ~Q(bundle="")).values_list("pk", "bundle")
    bundle_of = dict(wanted)
    for name, run_id in bundles.items():
        if bundle_of.get(run_id) not in ("", name):
            default_storage.delete(name)
    for run_id in set(step_files.values()):
        if bundle_of.get(run_id) != "":
            discard_steps(run_id)


def discard_steps(run_id: int) -> None:
    """A run's snapshot holds members' ratings, so it does not outlast the run."""
    for name, owner in files.runs_of(files.STEPS).items():
        if owner == run_id:
            default_storage.delete(name)
    # Last, since on a full disk the database needs the room that the files took.
    TrainingStep.objects.filter(run=run_id).delete()


def _lock_kept() -> list[int]:
    """The kept runs' ids, newest first. Locking them makes changes of model take turns."""
    return list(TrainingRun.kept().select_for_update().values_list("pk", flat=True))
