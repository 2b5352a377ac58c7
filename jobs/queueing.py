"""Gets jobs to workers, and makes up for messages and workers that get lost."""

import logging
from datetime import datetime, timedelta
from typing import TypeVar

from celery import current_app
from django.apps import apps
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from jobs.models import UNFINISHED, Job, State

logger = logging.getLogger(__name__)

SILENCE = timedelta(seconds=60)
MOST_STALLS = 3
GAVE_UP = (
    f"Its worker died or stopped answering {MOST_STALLS} times. "
    "The usual cause is too little memory."
)

AnyJob = TypeVar("AnyJob", bound=Job)


def enqueue(job: AnyJob) -> AnyJob:
    """Saves a new job, and tells a worker once the transaction commits."""
    job.save()
    transaction.on_commit(lambda: nudge(job))
    return job


def nudge(job: Job) -> None:
    if job.queue:
        send("jobs.tasks.run", [job._meta.label, job.pk], job.queue, job.time_limit)


def send(task: str, arguments: list[object], queue: str, time_limit: timedelta) -> None:
    """Sends a message that may be lost without harm."""
    limit = time_limit.total_seconds()
    try:
        # One try only: someone may be waiting for a page.
        with current_app.connection_for_write(transport_options={"max_retries": 0}) as broker:
            current_app.send_task(
                task,
                args=arguments,
                queue=queue,
                # The sweeper sends a fresh one, so they need not pile up behind a long job.
                expires=SILENCE.total_seconds() * 2,
                soft_time_limit=limit,
                time_limit=limit + 60,
                connection=broker,
                retry=False,
            )
    except Exception as error:  # Each broker has errors of its own, and none loses the job.
        logger.warning("The broker did not take %s%s: %s", task, arguments, error)


def sweep() -> None:
    """Recovers and nudges every job that has been silent for too long."""
    for kind in kinds():
        silent = list(kind._default_manager.filter(UNFINISHED, heartbeat_at__lt=_cutoff()))
        recover_stalled(kind)
        for job in silent:
            _nudge_if_queued(job)


def nudge_all() -> None:
    """Resumes, without waiting for a sweep, the jobs that the last shutdown left queued."""
    for kind in kinds():
        for job in kind._default_manager.filter(UNFINISHED):
            _nudge_if_queued(job)


def recover_stalled(kind: type[Job]) -> None:
    """Requeues the running jobs whose heartbeat stopped, and fails those that keep stalling."""
    stalled = kind._default_manager.filter(state=State.RUNNING, heartbeat_at__lt=_cutoff())
    # Looking first spares SQLite's write lock, since there are seldom any.
    if not (found := list(stalled)):
        return
    logger.warning(
        "Their worker was stopped, or fell silent, before these ended: %s",
        ", ".join(map(str, found)),
    )
    stalled.filter(stalls__gte=MOST_STALLS - 1).update(
        state=State.FAILED, stalls=F("stalls") + 1, error=GAVE_UP, finished_at=timezone.now()
    )
    stalled.update(
        state=State.QUEUED, stalls=F("stalls") + 1, stage="", progress=0, started_at=None
    )


def kinds() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job)]


def _nudge_if_queued(job: Job) -> None:
    queued = type(job)._default_manager.filter(pk=job.pk, state=State.QUEUED)
    if queued.update(heartbeat_at=timezone.now()):
        nudge(job)


def _cutoff() -> datetime:
    return timezone.now() - SILENCE
