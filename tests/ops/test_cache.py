import pytest
from django.core.cache import cache

from recsite import tasks
from recsite.backends.cache import HostCache


def test_tidying_deletes_expired_entries_and_keeps_the_rest(db, messages, settings):
    cache.set("scroll", 1, timeout=-1)
    cache.set("lockout", 2, timeout=3600)
    cache.set("workers", 3, timeout=None)
    tasks.tidy()
    assert len(list(settings.CACHES["host"]["LOCATION"].iterdir())) == 2
    assert cache.get_many(["lockout", "workers"]) == {"lockout": 2, "workers": 3}


@pytest.fixture
def small_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(HostCache, "next_cull", 0)
    return HostCache(tmp_path, {"OPTIONS": {"MAX_ENTRIES": 3}})


def test_the_folder_is_counted_and_cut_down_only_now_and_then(small_cache, tmp_path):
    small_cache.set_many({str(number): number for number in range(9)})
    assert len(list(tmp_path.iterdir())) == 9
    HostCache.next_cull = 0
    small_cache.set("another", 9)
    assert len(list(tmp_path.iterdir())) == 7
