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
def publish(run: TrainingRun) -> None:
    """Makes a finished run live, unless vetting or what has happened since holds it back."""
    _lock_kept()
    run.refresh_from_db(fields=["knows_deleted_member", "trigger", "requested_by"])
    live = TrainingRun.live()
    if live and run.knows_deleted_member and not live.knows_deleted_member:
        run.held_back = "It learned from a member since deleted, so it is being trained again."
        scheduling.request_training(run.recipe, TrainingRun.Trigger(run.trigger), run.requested_by)
    elif live and _would_undo_a_choice(run, live):
        run.held_back = f"The {live.recipe} recipe was made live after this run was queued."
    run.save(update_fields=["held_back"])
    if not run.held_back:
        make_live(run)


@transaction.atomic
def make_live(run: TrainingRun) -> bool:
    """Switches every web process to the run's model. False if that model is no longer kept."""
    if run.pk not in _lock_kept():
        return False
    TrainingRun.objects.filter(is_live=True).update(is_live=False)
    TrainingRun.objects.filter(pk=run.pk).update(is_live=True, went_live_at=timezone.now())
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
    scheduling.request_repair(run)


@transaction.atomic
def retire_outdated(run: TrainingRun) -> None:
    if TrainingRun.objects.filter(pk=run.pk, is_live=True).update(is_live=False):
        logger.info("The model of run %s is from another version, so it is being replaced.", run.pk)
        scheduling.train_if_untrained()


def prune() -> None:
    """Keeps the live model and a few others. The runs and their figures all stay."""
    with transaction.atomic():
        _lock_kept()
        forgetting.drop_marked_models()
        kept = list(TrainingRun.kept().values_list("pk", "held_back"))
        # After the newest, a string of models that were held back must not push out sound ones.
        kept[1:] = sorted(kept[1:], key=lambda row: bool(row[1]))
        spared = [pk for pk, _ in kept[: settings.KEPT_MODELS]]
        old = TrainingRun.objects.filter(is_live=False).exclude(UNFINISHED).exclude(pk__in=spared)
        old.exclude(bundle="").update(bundle="")
        TrainingRun.members.through.objects.filter(trainingrun__in=old).delete()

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


def _would_undo_a_choice(run: TrainingRun, live: TrainingRun) -> bool:
    chosen_since = live.went_live_at is not None and live.went_live_at > run.created_at
    return chosen_since and run.recipe != live.recipe and run.trigger not in scheduling.BY_HAND


def _lock_kept() -> list[int]:
    """The kept runs' ids. Locking them makes changes of model take turns."""
    return list(TrainingRun.kept().select_for_update().values_list("pk", flat=True))
