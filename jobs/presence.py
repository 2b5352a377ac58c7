"""Which workers, and whether a scheduler, have been heard from lately.

This is kept in the cache and not the database, because a worker's main process forks, and a
database connection must not cross a fork.
"""

from datetime import datetime

from django.core.cache import cache
from django.utils import timezone

from jobs.queueing import SILENCE

ANNOUNCE_SECONDS = 10
# Heard from whenever one of its sweeps is carried out.
SCHEDULER = "scheduler"


def announce(role: str, name: str) -> None:
    """Of two announcements at the same moment one may be lost; the next makes up for it."""
    cache.set(f"alive:{role}", alive(role) | {name: timezone.now()}, None)


def alive(role: str) -> dict[str, datetime]:
    """When each process was last heard from. A worker's role is its queue."""
    heard: dict[str, datetime] = cache.get(f"alive:{role}", {})
    return {name: at for name, at in heard.items() if timezone.now() - at < 2 * SILENCE}
