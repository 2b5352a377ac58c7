"""Takes a deleted member's influence out of the models that can be served."""

from datetime import datetime

from jobs.models import State
from recommender.models import TrainingRun


def mark_runs(joined: datetime, **kwargs: object) -> None:
    """Called as a member is deleted. A run that has yet to start will not read their opinions."""
    started = TrainingRun.objects.filter(state__in=[State.RUNNING, State.DONE])
    started.exclude(finished_at__lt=joined).update(knows_deleted_member=True)


def drop_marked_models() -> None:
    """Once a model that never knew them is live, there is no going back to one that did."""
    if TrainingRun.objects.filter(is_live=True, knows_deleted_member=False).exists():
        TrainingRun.kept().filter(knows_deleted_member=True).update(bundle="")
