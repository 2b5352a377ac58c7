"""Follows a new community set with a new model."""

from jobs.models import State
from jobs.queueing import nudge
from recommender.models import TrainingRun
from recommender.runs import scheduling


def retrain_on_new_community() -> None:
    run = scheduling.train_if_untrained()
    if run is None:
        run, _ = scheduling.request_training(scheduling.live_recipe(), TrainingRun.Trigger.IMPORT)
    # A run that is under way has read the old set. Requeued, its attempt stops and it starts anew.
    under_way = TrainingRun.objects.filter(pk=run.pk, state=State.RUNNING, attempts=run.attempts)
    if under_way.update(state=State.QUEUED, stage="", progress=0, started_at=None):
        nudge(run)
