"""Decides when to train, and queues the run."""

from django.db.models import Count, Max, Sum

from accounts.models import Member, Opinion
from catalog.models import CommunitySet, Film
from catalog.snapshot import catalogue_snapshot
from jobs.models import UNFINISHED, State
from jobs.queueing import enqueue, nudge
from recommender.engine.recipes import DEFAULT, RECIPES
from recommender.lab import tunings
from recommender.models import TrainingRun

Trigger = TrainingRun.Trigger
BY_HAND = (Trigger.ADMIN, Trigger.COMMAND)


def request_training(
    recipe: str, trigger: Trigger, by: Member | None = None
) -> tuple[TrainingRun, bool]:
    """Queues a run, or finds the recipe's unfinished one. Also says whether the run is new."""
    run, created = open_run(recipe, trigger, by)
    if created:
        enqueue(run)
    return run, created


def open_run(recipe: str, trigger: Trigger, by: Member | None = None) -> tuple[TrainingRun, bool]:
    """As `request_training`, but tells no worker. A constraint makes two callers share one row."""
    asked = {"trigger": trigger, "requested_by": by}
    run, created = TrainingRun.objects.filter(UNFINISHED).get_or_create(asked, recipe=recipe)
    if trigger in BY_HAND and run.trigger not in BY_HAND:
        TrainingRun.objects.filter(pk=run.pk).update(**asked)
    return run, created


def train_if_untrained() -> TrainingRun | None:
    if TrainingRun.live() or not Film.objects.exists():
        return None
    return request_training(live_recipe(), Trigger.FIRST)[0]


def request_repair(run: TrainingRun) -> None:
    request_training(known_recipe(run.recipe), Trigger.REPAIR)


def retrain_if_changed() -> TrainingRun | None:
    """Queues the live recipe unless it has already been trained on today's data."""
    if not TrainingRun.live():
        return train_if_untrained()
    recipe = live_recipe()
    last = TrainingRun.objects.filter(recipe=recipe, state=State.DONE, damage="").first()
    current = last and last.data_stamp == data_stamp() and not last.knows_deleted_member
    if current or not Film.objects.exists():
        return None
    return request_training(recipe, Trigger.NIGHTLY)[0]


def retrain_on_new_community(**kwargs: object) -> None:
    # A run that is under way has read the old set. Requeued, its attempt stops and it starts anew.
    under_way = TrainingRun.objects.filter(state=State.RUNNING)
    for run in list(under_way):
        same_attempt = under_way.filter(pk=run.pk, attempts=run.attempts)
        if same_attempt.update(state=State.QUEUED, stage="", progress=0, started_at=None):
            nudge(run)
    if not train_if_untrained():
        request_training(live_recipe(), Trigger.IMPORT)


def live_recipe() -> str:
    """That of the last model to be live, so that the choice outlasts damage and upgrades."""
    once_live = TrainingRun.objects.exclude(is_live=False, went_live_at=None)
    last = once_live.order_by("-is_live", "-went_live_at").first()
    return known_recipe(last.recipe if last else DEFAULT)


def known_recipe(name: str) -> str:
    """An old run's recipe may have gone in an upgrade."""
    return name if name in RECIPES else DEFAULT


def data_stamp() -> str:
    # An imported opinion keeps its file's date, so the latest date alone would miss it.
    opinions = Opinion.objects.aggregate(Count("pk"), Max("updated_at"), Max("pk"), Sum("stars"))
    parts = [
        community_fingerprint(),
        catalogue_snapshot().version,
        tunings.stamp(),
        *opinions.values(),
    ]
    return " ".join(map(str, parts))


def community_fingerprint() -> str:
    community = CommunitySet.current()
    return community.fingerprint if community else ""
