"""A job is a database row. The row is the truth; a broker message only says "look at it"."""

from datetime import timedelta
from typing import ClassVar

from django.db import models
from django.utils import timezone

SHORT, LONG = "short", "long"


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


UNFINISHED = models.Q(state__in=[State.QUEUED, State.RUNNING])


class Job(models.Model):
    """The base of every kind of background work.

    A kind adds fields for its input and result, and names the function that does the work:

        class HistoryImport(Job):
            work = "accounts.history.importing.perform"  # perform(job, attempt)

        enqueue(HistoryImport(member=member))

    The function may be cut off anywhere and run again, so it must be safe to repeat. Writes that
    must happen once go inside `attempt.finishing()`.
    """

    work: ClassVar[str]
    # Each queue has its own worker, so short jobs never wait behind long ones.
    # A kind with no queue is part of another job, which sees that it gets claimed.
    queue: ClassVar[str | None] = SHORT
    time_limit: ClassVar[timedelta] = timedelta(minutes=30)

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    stage = models.TextField(blank=True)
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    error = models.TextField("cause of failure", blank=True)
    attempts = models.PositiveIntegerField(default=0)
    stalls = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField("requested", default=timezone.now)
    started_at = models.DateTimeField("started", null=True, blank=True)
    finished_at = models.DateTimeField("finished", null=True, blank=True)
    heartbeat_at = models.DateTimeField(
        default=timezone.now, help_text="The last sign of life or, while queued, the last nudge."
    )

    class Meta:
        abstract = True

    @property
    def finished(self) -> bool:
        return self.state in (State.DONE, State.FAILED)

    @property
    def percent(self) -> int:
        return int(self.progress * 100)

    @property
    def duration(self) -> timedelta | None:
        return (self.finished_at or timezone.now()) - self.started_at if self.started_at else None
