"""Starts and stops the catalogue's jobs, for admin, the commands and the schedule alike."""

from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from catalog.enrichment import backlog
from catalog.importing.consent import Consent
from catalog.models import Import, Sources, Update
from jobs.models import UNFINISHED, State
from jobs.queueing import enqueue, nudge

Step = Update.Step

ROUND = 1000  # films; so that posters and wanted films need not wait for the whole catalogue
KEPT_FOR = timedelta(days=30)
ASKING = Q(question__isnull=False)
CANCELLED = "Cancelled. Nothing was changed."


def open_import(job: Import) -> Import:
    """Save an import. Of two by one name, or two sets chosen from the list, the later is wanted."""
    job.save()  # outside any transaction, because it may store a large upload
    earlier = Import.objects.filter(UNFINISHED | ASKING, pk__lt=job.pk)
    listed = (Import.Kind.PUBLISHED, Import.Kind.STARTER)
    same = Q(kind__in=listed) if job.kind in listed else Q(kind=job.kind, source=job.source)
    if job.kind != Import.Kind.POSTERS:
        _stop(earlier.filter(same), "A later import took its place.", question=None)
    return job


def request_import(job: Import) -> Import:
    open_import(job)
    transaction.on_commit(lambda: nudge(job))
    return job


def reopen_import(job: Import, consent: Consent) -> bool:
    """Queue an import that asked a question. False if it has had its answer already."""
    queued = {"state": State.QUEUED, "progress": 0, "finished_at": None}
    asking = Import.objects.filter(ASKING, pk=job.pk)
    return bool(
        asking.update(**queued, question=None, consent=asdict(consent), heartbeat_at=timezone.now())
    )


def decline_import(job: Import) -> bool:
    """End an import that asked a question. False if it has had its answer already."""
    declined = _stop(Import.objects.filter(ASKING, pk=job.pk), CANCELLED, question=None)
    discard_uploads()
    return bool(declined)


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
    _stop(Update.objects.filter(UNFINISHED), cause)


def discard_uploads() -> None:
    for job in Import.objects.exclude(UNFINISHED | ASKING).exclude(upload=""):
        job.upload.delete(save=False)
        Import.objects.filter(pk=job.pk).update(upload="")


def forget_old_jobs() -> None:
    old = Q(finished_at__lt=timezone.now() - KEPT_FOR)
    _stop(Import.objects.filter(old, ASKING), "Nobody answered its question.", question=None)
    discard_uploads()
    for kind in (Import, Update):
        kind.objects.filter(old).delete()


def _stop(jobs: QuerySet[Import] | QuerySet[Update], cause: str, **fields: None) -> int:
    """A running job finds out when it next reports its progress."""
    return jobs.update(state=State.FAILED, error=cause, finished_at=timezone.now(), **fields)
