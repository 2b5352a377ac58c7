"""Caches that a page can rely on: neither a full disk nor a stopped Redis fails a request."""

import logging
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.cache import BaseCache, caches
from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.redis import RedisCache
from filelock import FileLock
from redis import Redis, RedisError

logger = logging.getLogger(__name__)

SHARDS = 64
# Longer than any entry is asked to live.
STALE_SECONDS = 24 * 60 * 60
RETRY_SECONDS = 5


class HostCache(BaseCache):
    """Django's file cache, in many folders, since it lists its folder before every write."""

    def __init__(self, folder: Path, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.folder = folder
        self.shards = [FileBasedCache(str(folder / str(n)), params) for n in range(SHARDS)]

    def shard(self, key: str) -> FileBasedCache:
        return self.shards[zlib.crc32(key.encode()) % SHARDS]

    def get(self, key: str, *args: Any, **kwargs: Any) -> Any:
        return self.shard(key).get(key, *args, **kwargs)

    def set(self, key: str, *args: Any, **kwargs: Any) -> None:
        try:
            self.shard(key).set(key, *args, **kwargs)
        except OSError as error:
            logger.warning("The cache cannot be written: %s", error)

    def add(self, key: str, *args: Any, **kwargs: Any) -> bool:
        """Atomic across processes, because allauth's rate limits use it as a lock."""
        with FileLock(self.folder.with_suffix(".lock"), poll_interval=0.002):
            if is_new := not self.has_key(key, kwargs.get("version")):
                self.set(key, *args, **kwargs)
        return is_new

    def delete(self, key: str, version: int | None = None) -> bool:
        return self.shard(key).delete(key, version)

    def clear(self) -> None:
        for shard in self.shards:
            shard.clear()

    def delete_stale(self) -> None:
        """Django deletes an expired entry only when it is read, and most never are."""
        for path in self.folder.rglob("*"):
            with suppress(FileNotFoundError):
                if path.is_file() and path.stat().st_mtime < time.time() - STALE_SECONDS:
                    path.unlink()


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

    # On the class, because each thread has a cache object of its own.
    down_until = 0.0

    add = _or_on_this_host("add")
    delete = _or_on_this_host("delete")
    delete_many = _or_on_this_host("delete_many")
    get = _or_on_this_host("get")
    get_many = _or_on_this_host("get_many")
    has_key = _or_on_this_host("has_key")
    set = _or_on_this_host("set")
    set_many = _or_on_this_host("set_many")

    def __init__(self, url: str, params: dict[str, Any]) -> None:
        super().__init__(url, params)
        self.url, self.options = url, params["OPTIONS"]

    def clear(self) -> None:
        """Django's would flush the whole Redis database, with other programs' keys."""
        caches["host"].clear()
        try:
            with Redis.from_url(self.url, **self.options) as redis:
                for key in redis.scan_iter(self.make_key("*"), count=1000):
                    redis.delete(key)
        except RedisError as error:
            logger.warning("Redis does not answer, so its entries are left to expire: %s", error)
