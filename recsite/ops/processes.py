"""The processes that make up a site. A host runs all of them, or those of some roles."""

import socket
import sys
from collections.abc import Collection

from django.conf import settings

from jobs.models import LONG, SHORT
from recsite.ops.supervisor import Child

ROLES = ("web", "worker", "trainer", "scheduler")
CELERY = [sys.executable, "-m", "celery", "--quiet", "--app=recsite"]
CELERY_ENVIRONMENT = {
    # Stop at once, not after the job in hand: it goes back to the queue.
    "REMAP_SIGTERM": "SIGQUIT",
    "CELERY_SKIP_CHECKS": "1",
    # `serve` says this once, without Celery's advice about options that it does not have.
    "PYTHONWARNINGS": "ignore:You're running the worker with superuser privileges",
}
# One heap for all threads: glibc would give each its own, and each would grow to a request's peak.
WEB_ENVIRONMENT = {"MALLOC_ARENA_MAX": "1"}


def children(roles: Collection[str], listener: socket.socket | None) -> list[Child]:
    # torch can abort in a forked child on macOS.
    # Elsewhere each long job gets a new child, which hands its memory back when it ends.
    long_pool = "--pool=solo" if sys.platform == "darwin" else "--max-tasks-per-child=1"
    background = [
        Child("worker", _worker(SHORT, "--concurrency=2"), CELERY_ENVIRONMENT, niceness=5),
        Child(
            "trainer", _worker(LONG, "--concurrency=1", long_pool), CELERY_ENVIRONMENT, niceness=10
        ),
        Child("scheduler", [*CELERY, "beat"], CELERY_ENVIRONMENT, niceness=10),
    ]
    chosen = [child for child in background if child.name in roles]
    if listener:
        web = Child(
            "web server", _web(listener), WEB_ENVIRONMENT, inherited_files=[listener.fileno()]
        )
        return [web, *chosen]
    return chosen


def _web(listener: socket.socket) -> list[str]:
    return [
        *(sys.executable, "-m", "gunicorn", "recsite.wsgi"),
        # The supervisor owns the socket, so during a restart visitors wait and are not refused.
        f"--bind=fd://{listener.fileno()}",
        f"--workers={settings.WEB_WORKERS}",
        "--threads=4",
        "--timeout=120",
        "--graceful-timeout=5",
        "--no-control-socket",
        "--log-level=warning",
    ]


def _worker(queue: str, *options: str) -> list[str]:
    return [
        *CELERY,
        "worker",
        f"--queues={queue}",
        f"--hostname={queue}@%h",
        # Workers learn everything from the database and have nothing to tell each other.
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        *options,
    ]
