"""The job mechanism, on training runs whose work is swapped for something small."""

import errno
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from celery import current_app
from celery.exceptions import SoftTimeLimitExceeded
from django.db import connection, transaction
from django.utils import timezone

from jobs import queueing, running
from jobs.attempt import Attempt, JobFailedError, SupersededError
from jobs.models import State
from jobs.scratch import scratch_folder
from recommender.models import TrainingRun
from tests.waiting import wait_until

pytestmark = pytest.mark.django_db(transaction=True)

work = None


@pytest.fixture
def job():
    return TrainingRun.objects.create(recipe="any")


@pytest.fixture
def perform(job, monkeypatch):
    """Runs the job with the given function as its work."""

    def run(function):
        monkeypatch.setattr(f"{__name__}.work", function)
        monkeypatch.setattr(TrainingRun, "work", f"{__name__}.work")
        try:
            return running.run(TrainingRun, job.pk)
        finally:
            job.refresh_from_db()

    return run


def fall_silent():
    TrainingRun.objects.update(
        heartbeat_at=timezone.now() - queueing.SILENCE - timedelta(seconds=1)
    )


def raising(error):
    def work(job, attempt):
        raise error

    return work


def test_the_message_goes_to_the_jobs_own_queue_after_the_commit(messages):
    with transaction.atomic():
        job = queueing.enqueue(TrainingRun(recipe="any"))
        assert messages("long") == []
    assert messages("long") == [["recommender.TrainingRun", job.pk]]
    assert messages("short") == []


def test_a_job_survives_a_broker_that_is_down(monkeypatch, messages):
    with monkeypatch.context() as broken:
        broken.setattr(current_app, "send_task", lambda *args, **options: 1 / 0)
        job = queueing.enqueue(TrainingRun(recipe="any"))
    fall_silent()
    queueing.sweep()
    queueing.sweep()
    assert messages("long") == [["recommender.TrainingRun", job.pk]]


def test_a_message_delivered_twice_does_the_work_once(job, perform):
    calls = []
    assert perform(lambda job, attempt: calls.append(job.pk))
    assert not perform(lambda job, attempt: calls.append(job.pk))
    assert (calls, job.state, job.progress) == ([job.pk], State.DONE, 1)


def test_one_of_many_simultaneous_claims_wins(job):
    together = threading.Barrier(6)

    def claim(_):
        together.wait()
        try:
            return Attempt.claim(TrainingRun, job.pk)
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert sum(attempt is not None for attempt in pool.map(claim, range(6))) == 1


def test_each_stage_is_visible_in_the_row_as_it_begins(job):
    attempt = Attempt.claim(TrainingRun, job.pk)
    for stage, fraction in [("Reading", 0.1), ("Fitting", 0.4)]:
        attempt.progress(stage, fraction)
        job.refresh_from_db()
        assert (job.stage, job.progress) == (stage, fraction)


def test_work_that_reports_nothing_still_has_a_heartbeat(job, perform, monkeypatch):
    monkeypatch.setattr(running, "HEARTBEAT_SECONDS", 0.05)

    def quiet(job, attempt):
        fall_silent()
        alive = TrainingRun.objects.filter(heartbeat_at__gte=job.started_at)
        wait_until(alive.exists, "a heartbeat")
        queueing.sweep()

    perform(quiet)
    assert (job.state, job.stalls) == (State.DONE, 0)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (JobFailedError("There are no ratings."), "There are no ratings."),
        (OSError(errno.ENOSPC, ""), "The disk is full. Free some space, and try again."),
        (KeyError("stars"), "KeyError: 'stars'"),
        (SoftTimeLimitExceeded(), "It was stopped at its time limit of 12:00:00."),
    ],
)
def test_a_failure_leaves_its_cause(job, perform, error, cause):
    perform(raising(error))
    assert (job.state, job.error) == (State.FAILED, cause)


def test_a_worker_that_shuts_down_hands_its_job_back(job, perform, messages):
    with pytest.raises(SystemExit):
        perform(raising(SystemExit()))
    assert (job.state, job.stalls) == (State.QUEUED, 0)
    queueing.nudge_all()
    assert len(messages("long")) == 1


def test_a_failure_while_finishing_undoes_the_result(job, perform):
    def half_finish(job, attempt):
        with attempt.finishing():
            TrainingRun.objects.update(score=1)
            raise OSError("disk full")

    perform(half_finish)
    assert (job.state, job.score) == (State.FAILED, None)


def test_a_stalled_job_is_requeued_and_in_the_end_fails_visibly(job, messages):
    for stall in range(1, queueing.MOST_STALLS + 1):
        assert Attempt.claim(TrainingRun, job.pk)
        fall_silent()
        queueing.sweep()
        assert len(messages("long")) == (stall < queueing.MOST_STALLS)
    job.refresh_from_db()
    assert job.state == State.FAILED
    assert "died or stopped answering 3 times" in job.error


def test_a_worker_taken_for_dead_can_no_longer_write(job):
    stale = Attempt.claim(TrainingRun, job.pk)
    fall_silent()
    queueing.sweep()
    Attempt.claim(TrainingRun, job.pk)

    with pytest.raises(SupersededError):
        stale.progress("Fitting", 0.5)
    with pytest.raises(SupersededError), stale.finishing():
        TrainingRun.objects.update(score=1)
    stale.fail("Too late")

    job.refresh_from_db()
    assert (job.state, job.stage, job.score, job.error) == (State.RUNNING, "Starting", None, "")


def test_scratch_left_by_a_killed_worker_is_swept_but_that_in_use_is_not():
    with scratch_folder() as in_use:
        abandoned = in_use.with_name("abandoned")
        abandoned.mkdir()
        os.utime(abandoned, (0, 0))
        with scratch_folder():
            assert in_use.exists() and not abandoned.exists()
    assert not in_use.exists()
