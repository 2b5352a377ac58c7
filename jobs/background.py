"""Chores that a process repeats on a thread of its own."""

import logging
import threading
from collections.abc import Callable

from django.db import connections

logger = logging.getLogger(__name__)


def every(seconds: float, chore: Callable[[], object]) -> threading.Event:
    """Repeats `chore`, whatever it raises, until the returned event is set or the process ends."""
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(seconds):
            do_safely(chore)
        connections.close_all()

    threading.Thread(target=repeat, name=chore.__name__, daemon=True).start()
    return stop


def do_safely(chore: Callable[[], object]) -> None:
    try:
        chore()
    except Exception:
        logger.exception("%s failed, and will be tried again", chore.__name__)
        # The connection may be what broke.
        connections.close_all()
