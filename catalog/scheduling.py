"""Starts and stops the catalogue's jobs, for admin, the commands and the schedule alike."""

from __future__ import annotations

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from catalog.enrichment import backlog
from catalog.models import Import, Sources, Update
from jobs.models import UNFINISHED, State
from jobs.queueing import enqueue, nudge

Step = Update.Step

ROUND = 1000  # films; so that posters and wanted films need not wait for the whole catalogue
KEPT_FOR = timedelta(days=30)


def open_import(job: Import) -> Import:
    """Save an import. Only the latest set asked for is wanted, so earlier ones are stopped."""
    job.save()  # outside any transaction, because it may store a large upload
    if job.kind != Import.Kind.POSTERS:
        earlier = Import.objects.filter(pk__lt=job.pk).exclude(kind=Import.Kind.POSTERS)
        _stop(earlier, "A later import took its place.")
    return job


def request_import(job: Import) -> Import:
    open_import(job)
    transaction.on_commit(lambda: nudge(job))
    return job


def open_update(steps: list[Step], limit: int | None, follow_up: bool) -> tuple[Update, bool]:
    """Make an update, or find the unfinished one. Also says whether it is new."""
    details = {"steps": steps, "limit": limit, "follow_up": follow_up}
    return Update.objects.filter(UNFINISHED).get_or_create(slot=True, defaults=details)


def request_update() -> Update | None:
    """Queue a round of whatever is switched on and has work waiting, if anything has."""
    if not (steps := backlog.steps_due(Sources.current())):
        return None
    job, created = open_update(steps, ROUND, follow_up=True)
    if created:
        enqueue(job)
    return job


def stop_update(cause: str) -> None:
    """Nothing is lost: the next update carries on from the last batch that this one saved."""
    _stop(Update.objects.all(), cause)


def discard_uploads() -> None:
    for job in Import.objects.exclude(UNFINISHED).exclude(upload=""):
        job.upload.delete(save=False)
        Import.objects.filter(pk=job.pk).update(upload="")


def forget_old_jobs() -> None:
    discard_uploads()
    for kind in (Import, Update):
        kind.objects.filter(finished_at__lt=timezone.now() - KEPT_FOR).delete()


def _stop(jobs: QuerySet[Import] | QuerySet[Update], cause: str) -> None:
    """A running job finds out when it next reports its progress."""
    jobs.filter(UNFINISHED).update(state=State.FAILED, error=cause, finished_at=timezone.now())
