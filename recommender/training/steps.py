"""Fits a run's steps on as many workers as are free.

The worker that holds the run stores a snapshot of the plan, and makes a row for each step. Then it
claims and fits rows, exactly as any worker that joins it does. One invitation to join stands on
the queue at a time: whoever takes it sends the next. So a worker loads the snapshot once, however
many steps it fits, and a run that nobody joins still ends.
"""

import os
import socket
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait

from celery import current_task
from django.db import transaction
from django.db.models import QuerySet

from jobs import array_store, queueing
from jobs.attempt import Attempt, JobFailedError
from jobs.models import LONG, State
from jobs.running import HEARTBEAT_SECONDS, cause_of
from recommender.engine.arrays import Arrays
from recommender.engine.serving import bundle
from recommender.engine.training.pipeline import THREADS, Progress, fitting_pool, fitting_stage
from recommender.engine.training.plan import Plan
from recommender.models import TrainingRun, TrainingStep
from recommender.training import files

POLL_SECONDS = 0.25


def fit_together(run_id: int, plan: Plan, progress: Progress) -> list[Arrays]:
    """The results of the plan's steps, in their order."""
    snapshot = files.save(files.STEPS, run_id, [bundle.FORMAT, plan.to_snapshot()])
    _create_rows(run_id, snapshot, len(plan.steps))
    _invite(run_id)
    while _unfinished(snapshot, plan, progress):
        queueing.recover_stalled(TrainingStep)
        if _claimable().filter(snapshot=snapshot).exists():
            _fit_claimable(snapshot, plan, lambda: _unfinished(snapshot, plan, progress))
        else:
            time.sleep(POLL_SECONDS)
    return [array_store.load(row.result) for row in _rows(snapshot)]


def join(run_id: int) -> None:
    """Takes up an invitation, unless the run has no step left to claim."""
    if row := _claimable().filter(run=run_id).first():
        _invite(run_id)
        written_in, snapshot = array_store.load(row.snapshot)
        # Partway through an upgrade, this host's arrays would not fit the other's.
        if written_in == bundle.FORMAT:
            _fit_claimable(row.snapshot, Plan.from_snapshot(snapshot), lambda: None)


def _unfinished(snapshot: str, plan: Plan, progress: Progress) -> bool:
    """Reports how far the steps are, and fails the run if any has failed."""
    left = list(_rows(snapshot).exclude(state=State.DONE).values_list("number", "error"))
    for number, error in left:
        if error:
            raise JobFailedError(f"{plan.steps[number].label}: {error}")
    if left:
        progress(*fitting_stage(plan, plan.steps[left[0][0]], len(plan.steps) - len(left)))
    return bool(left)


@transaction.atomic
def _create_rows(run_id: int, snapshot: str, count: int) -> None:
    """Makes the rows, keeping what an earlier attempt finished on the very same data."""
    earlier = TrainingStep.objects.filter(run=run_id)
    same = earlier.filter(state=State.DONE, snapshot__contains=array_store.checksum_in(snapshot))
    same.update(snapshot=snapshot)
    earlier.exclude(snapshot=snapshot).delete()
    rows = (TrainingStep(run_id=run_id, number=n, snapshot=snapshot) for n in range(count))
    TrainingStep.objects.bulk_create(rows, ignore_conflicts=True)


def _invite(run_id: int) -> None:
    # A command trains alone: it may have no broker, and a worker beside it has no spare core.
    if current_task:
        queueing.send("recommender.tasks.join_training", [run_id], LONG, TrainingRun.time_limit)


def _fit_claimable(snapshot: str, plan: Plan, on_step: Callable[[], object]) -> None:
    """Keeps every core busy until no row is left. Only this thread uses the database."""

    def fit(row: TrainingStep) -> str:
        return files.save(files.STEPS, row.run_id, plan.steps[row.number].run(plan.sample))

    claimable = _claimable().filter(snapshot=snapshot)
    in_hand: dict[Future[str], Attempt] = {}
    with fitting_pool(plan.steps) as pool:
        while True:
            # One more than there are threads, so that none waits for the database.
            while len(in_hand) <= THREADS and (row := claimable.first()):
                if attempt := Attempt.claim(TrainingStep, row.pk):
                    in_hand[pool.submit(fit, row)] = attempt
            if not in_hand:
                return
            for future in wait(in_hand, HEARTBEAT_SECONDS, FIRST_COMPLETED).done:
                _record(in_hand.pop(future), future)
            for attempt in in_hand.values():
                attempt.beat()
            on_step()


def _record(attempt: Attempt, future: Future[str]) -> None:
    if error := future.exception():
        attempt.fail(cause_of(attempt.job, error))
    else:
        attempt.finish(result=future.result(), worker=f"{socket.gethostname()}:{os.getpid()}")


def _rows(snapshot: str) -> QuerySet[TrainingStep]:
    return TrainingStep.objects.filter(snapshot=snapshot).order_by("number")


def _claimable() -> QuerySet[TrainingStep]:
    waiting = TrainingStep.objects.filter(state=State.QUEUED, run__state=State.RUNNING)
    return waiting.order_by("number")
