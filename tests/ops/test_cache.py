import errno
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.cache import cache

from recsite import tasks
from recsite.backends.cache import STALE_SECONDS, SharedCache
from tests.services import running_redis


def entries(settings):
    return list(settings.CACHES["host"]["LOCATION"].rglob("*.djcache"))


def test_tidying_deletes_entries_that_nobody_came_back_for(db, messages, settings):
    cache.set("scroll", 1)
    [old] = entries(settings)
    os.utime(old, (time.time() - STALE_SECONDS - 1,) * 2)
    cache.set("lockout", 2, timeout=3600)
    tasks.tidy()
    assert not old.exists()
    assert cache.get("lockout") == 2


def test_only_one_of_many_adds_wins():
    with ThreadPoolExecutor(8) as pool:
        for key in map(str, range(20)):
            assert sum(pool.map(cache.add, [key] * 8, range(8))) == 1


def test_with_a_full_disk_nothing_is_cached_and_nobody_is_refused(client, db, monkeypatch):
    def no_space(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("tempfile.mkstemp", no_space)
    cache.set("scroll", 1)
    assert cache.get("scroll") is None
    assert "not correct" in client.post("/account/login/", {"login": "a", "password": "b"}).text


@pytest.fixture
def redis(monkeypatch):
    monkeypatch.setattr(SharedCache, "down_until", 0)
    with running_redis() as redis:
        yield redis


def test_while_redis_is_down_the_host_caches_alone(redis):
    shared = SharedCache(redis.url, {"OPTIONS": {}})
    shared.set("count", 1)
    assert cache.get("count") is None
    redis.stop()
    assert shared.add("count", 2) and not shared.add("count", 3)
    assert shared.get("count") == 2
    shared.clear()
    assert shared.get("count") is None
