"""Trains in the calling process, with no worker or broker."""

import time

from jobs import queueing, running
from jobs.attempt import Watcher
from recommender.models import TrainingRun
from recommender.training.scheduling import open_run


def train_now(recipe: str, watcher: Watcher) -> TrainingRun:
    """Returns the finished run. One that is already under way has read older data: it is waited
    for, and then another is made."""
    while True:
        queueing.recover_stalled(TrainingRun)
        run, _ = open_run(recipe, TrainingRun.Trigger.COMMAND)
        if running.run(TrainingRun, run.pk, watcher):
            run.refresh_from_db()
            return run
        watcher(f"Waiting for run {run.pk}, which is under way", 0)
        time.sleep(1)
