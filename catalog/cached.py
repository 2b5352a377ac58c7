"""What each process keeps in memory about the catalogue."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import TypeVar

Value = TypeVar("Value")


def keep_latest(load: Callable[..., Value]) -> Callable[..., Value]:
    """Cache the latest result. Threads that miss together share one load, and its memory."""
    cached, loading = lru_cache(maxsize=1)(load), threading.Lock()

    @wraps(load)
    def get(*key: Hashable) -> Value:
        with loading:
            return cached(*key)

    return get
