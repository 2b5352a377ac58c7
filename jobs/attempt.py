"""One worker's exclusive hold on one job."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from django.db import OperationalError, transaction
from django.db.models import F
from django.utils import timezone

from jobs.models import Job, State

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_REPORTS = 0.5

Watcher = Callable[[str, float], None]


class JobFailedError(Exception):
    """Raised by a job's work, with a cause in plain words for whoever asked for the job."""


class SupersededError(Exception):
    """The sweeper took this attempt for dead, so it must stop and publish nothing."""


class Attempt:
    """Every write is conditional on the attempt's number, which fences off a stale worker."""

    def __init__(self, job: Job, watcher: Watcher | None = None) -> None:
        self.job = job
        self._watcher = watcher
        self._stage = ""
        self._reported = 0.0
        self._row = type(job)._default_manager.filter(
            pk=job.pk, state=State.RUNNING, attempts=job.attempts
        )

    @classmethod
    def claim(cls, kind: type[Job], pk: int, watcher: Watcher | None = None) -> Self | None:
        """Takes a queued job. Of any number of callers exactly one gets it."""
        now = timezone.now()
        with transaction.atomic():
            claimed = kind._default_manager.filter(pk=pk, state=State.QUEUED).update(
                state=State.RUNNING,
                attempts=F("attempts") + 1,
                stage="Starting",
                progress=0,
                started_at=now,
                heartbeat_at=now,
            )
            return cls(kind._default_manager.get(pk=pk), watcher) if claimed else None

    def progress(self, stage: str, fraction: float) -> None:
        """Reports the stage and the overall fraction done. Cheap enough to call in a loop."""
        if self._watcher:
            self._watcher(stage, fraction)
        if stage == self._stage and time.monotonic() - self._reported < SECONDS_BETWEEN_REPORTS:
            return
        try:
            held = self._write(stage=stage, progress=min(max(fraction, 0), 1))
        except OperationalError as error:
            logger.warning("Could not record the progress of %s: %s", self.job, error)
        else:
            if not held:
                raise SupersededError
        self._stage, self._reported = stage, time.monotonic()

    def note(self, **fields: Any) -> None:
        if not self._write(**fields):
            raise SupersededError

    def beat(self) -> None:
        self._write()

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """Commits the block's writes together with the job's completion, or not at all."""
        with transaction.atomic():
            if not self.finish():
                raise SupersededError
            yield

    def finish(self, **result: Any) -> bool:
        now = timezone.now()
        return self._write(state=State.DONE, stage="", progress=1, finished_at=now, **result)

    def fail(self, cause: str) -> None:
        self._write(state=State.FAILED, error=cause, finished_at=timezone.now())

    def release(self) -> None:
        self._write(state=State.QUEUED, stage="", progress=0, started_at=None)

    def _write(self, **fields: Any) -> bool:
        return bool(self._row.update(heartbeat_at=timezone.now(), **fields))
