"""Caches that a page can rely on: neither a full disk nor a stopped Redis fails a request."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.cache import caches
from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.redis import RedisCache
from filelock import FileLock
from redis import RedisError

logger = logging.getLogger(__name__)

RETRY_SECONDS = 5
SECONDS_BETWEEN_CULLS = 60


class HostCache(FileBasedCache):
    """Shared by one host's processes. `add` and `incr` are atomic, as rate limits need."""

    # On the class, because each thread has a cache object of its own.
    next_cull = 0.0

    def set(self, *args: Any, **kwargs: Any) -> None:
        try:
            super().set(*args, **kwargs)
        except OSError as error:
            logger.warning("The cache cannot be written: %s", error)

    def add(self, *args: Any, **kwargs: Any) -> bool:
        with _lock():
            return super().add(*args, **kwargs)

    def incr(self, *args: Any, **kwargs: Any) -> int:
        with _lock():
            return super().incr(*args, **kwargs)

    def delete_expired(self) -> None:
        """Django deletes an expired entry only when it is read, and most never are."""
        for path in self._list_cache_files():  # type: ignore[attr-defined]
            with suppress(FileNotFoundError), Path(path).open("rb") as entry:
                self._is_expired(entry)  # type: ignore[attr-defined]

    def _cull(self) -> None:
        """Django counts the folder's files before every write, which is slow once it has filled."""
        if time.monotonic() >= HostCache.next_cull:
            HostCache.next_cull = time.monotonic() + SECONDS_BETWEEN_CULLS
            super()._cull()  # type: ignore[misc]


def _lock() -> FileLock:
    return FileLock(settings.CACHE_ROOT / "django.lock", poll_interval=0.002)


def _or_on_this_host(method: str) -> Callable[..., Any]:
    def call(self: "SharedCache", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= SharedCache.down_until:
            try:
                return getattr(RedisCache, method)(self, *args, **kwargs)
            except RedisError as error:
                logger.warning("Redis does not answer, so this host caches alone: %s", error)
                SharedCache.down_until = time.monotonic() + RETRY_SECONDS
        return getattr(caches["host"], method)(*args, **kwargs)

    return call


class SharedCache(RedisCache):
    """Redis, or while that is down this host's own cache, so that rate limits still hold."""

    down_until = 0.0

    add = _or_on_this_host("add")
    delete = _or_on_this_host("delete")
    delete_many = _or_on_this_host("delete_many")
    get = _or_on_this_host("get")
    get_many = _or_on_this_host("get_many")
    has_key = _or_on_this_host("has_key")
    incr = _or_on_this_host("incr")
    set = _or_on_this_host("set")
    set_many = _or_on_this_host("set_many")
    touch = _or_on_this_host("touch")
