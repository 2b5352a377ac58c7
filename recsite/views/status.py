"""The admin's page that says whether everything behind the site is working."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from importlib.metadata import version

from django.conf import settings
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.timesince import timesince
from django.views.decorators.http import require_safe

from jobs import presence, queueing
from jobs.models import LONG, SHORT, UNFINISHED, Job, State
from recommender.models import TrainingRun
from recsite.ops import broker

LOW_DISK_BYTES = 2**30
FAILURES_SHOWN, FAILURES_SINCE = 10, timedelta(days=7)


@dataclass(frozen=True)
class HealthCheck:
    component: str
    ok: bool
    detail: str


@require_safe
def status(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    kinds = [kind for kind in queueing.kinds() if kind.queue]
    context = {
        "title": "Status",
        "version": version("matinee"),
        "checks": list(_checks()),
        "queues": [_backlog(kind) for kind in kinds],
        "failures": _failures(kinds),
    }
    return render(request, "recsite/status.html", admin.site.each_context(request) | context)


def _checks() -> Iterator[HealthCheck]:
    live = TrainingRun.live()
    if live and live.finished_at:
        age = timesince(live.finished_at)
        yield HealthCheck("Live model", True, f"{live}, of the {live.recipe} recipe, is {age} old.")
    else:
        yield HealthCheck("Live model", False, "None yet, so picks go by genre and popularity.")
    yield _workers("Trainers", LONG, "so no training starts")
    yield _workers("Workers", SHORT, "so imports and mail wait")
    if presence.alive(presence.SCHEDULER):
        yield HealthCheck("Scheduler", True, "It is checking for stalled jobs.")
    else:
        silent = "Not heard from lately, so nightly jobs wait. It first reports after 30 seconds."
        yield HealthCheck("Scheduler", False, silent)
    yield HealthCheck("Database", True, connection.display_name)
    yield _probe("Broker", "Embedded" if settings.BROKER_FILE else "Redis", broker.ping)
    bundle = str(live.bundle) if live else ""
    storage = "S3" if settings.FILES_ON_S3 else "Data folder"
    yield _probe("Files", storage, lambda: _check_storage(bundle))
    free = shutil.disk_usage(settings.MATINEE_HOME).free
    yield HealthCheck("Disk", free > LOW_DISK_BYTES, f"{filesizeformat(free)} free on this host.")


def _workers(component: str, queue: str, consequence: str) -> HealthCheck:
    if names := sorted(presence.alive(queue)):
        return HealthCheck(component, True, ", ".join(names))
    return HealthCheck(component, False, f"None heard from in two minutes, {consequence}.")


def _probe(component: str, kind: str, attempt: Callable[[], object]) -> HealthCheck:
    try:
        attempt()
    except Exception as error:  # Each service has errors of its own, and any is worth showing.
        return HealthCheck(component, False, f"{kind}: {error}")
    return HealthCheck(component, True, kind)


def _check_storage(bundle: str) -> None:
    # With no live model, any name will show whether the storage answers.
    is_there = default_storage.exists(bundle or "probe")
    if bundle and not is_there:
        raise FileNotFoundError("the live model's file is missing. Retrain.")


def _backlog(kind: type[Job]) -> dict[str, object]:
    counts = {state: Count("pk", filter=Q(state=state)) for state in ("queued", "running")}
    found = kind._default_manager.filter(UNFINISHED).aggregate(**counts)
    return {"kind": kind._meta.verbose_name, "queue": kind.queue, **found}


def _failures(kinds: list[type[Job]]) -> list[Job]:
    lately = Q(state=State.FAILED, finished_at__gte=timezone.now() - FAILURES_SINCE)
    jobs = [
        job
        for kind in kinds
        for job in kind._default_manager.filter(lately).order_by("-finished_at")[:FAILURES_SHOWN]
    ]
    return sorted(jobs, key=lambda job: str(job.finished_at), reverse=True)[:FAILURES_SHOWN]
