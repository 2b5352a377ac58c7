"""What the catalogue may cost the site: no failed taps, and no needless memory."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError, connection

from accounts.models import Opinion
from catalog.importing.plan import ImportPlan
from catalog.models import Film, Import
from catalog.snapshot import keep_latest
from jobs import running
from jobs.models import State
from tests.waiting import wait_until

HEAVY = {"PIL", "httpx", "pandas", "pyarrow", "rich"}


def save_for_later(member, film):
    """Tap on a connection of its own, as a web process would."""
    try:
        Opinion.objects.update_or_create(member=member, film=film, defaults={"watchlist": True})
    finally:
        connection.close()


def test_taps_and_progress_are_both_saved_all_through_an_import(
    transactional_db, storage, make_folder, member, monkeypatch, caplog
):
    monkeypatch.setattr("jobs.attempt.SECONDS_BETWEEN_REPORTS", 0)
    film, stages = Film.objects.create(title="Club Premiere"), set()
    # More films than a cursor fetches at once, so that one left open would be noticed.
    movies = "id,title\n" + "".join(f"{number},Film {number}\n" for number in range(2500))
    folder = make_folder({"movies.csv": movies, "ratings.csv": "user,movie,rating\na,1,4"})
    job = Import.objects.create(kind=Import.Kind.FILES, source=folder, retrain=False)

    with ThreadPoolExecutor(1) as web:

        def tap(stage, fraction):
            web.submit(save_for_later, member, film).result()
            stages.add(stage)

        running.run(Import, job.pk, tap)

    assert Import.objects.get().state == State.DONE
    assert {"Merging films", "Indexing for search"} <= stages
    assert "locked" not in caplog.text


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time")
def test_a_late_tap_on_a_film_being_removed_does_not_fail_the_import(
    transactional_db, load, member, monkeypatch
):
    load("1,Heat (1995),,\n")
    heat, taps, find = Film.objects.get(), [], ImportPlan.removable

    def someone_waits():
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()

    def find_then_tap(plan):
        unused = find(plan)
        if connection.in_atomic_block:
            taps.append(web.submit(save_for_later, member, heat))
            wait_until(lambda: taps[0].done() or someone_waits(), "the tap")
        return unused

    monkeypatch.setattr(ImportPlan, "removable", find_then_tap)
    with ThreadPoolExecutor(1) as web:
        assert load("2,Ran (1985),,\n", remove=True).removed == 1
    assert isinstance(taps[0].exception(), IntegrityError)


def test_threads_that_miss_the_cache_together_load_once():
    together, loads = threading.Barrier(4), []

    @keep_latest
    def load(key):
        loads.append(key)
        threading.Event().wait(0.05)
        return object()

    def ask(key):
        together.wait()
        return load(key)

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, ["key"] * 4))) == 1
    assert loads == ["key"]


def test_a_web_process_loads_nothing_that_only_imports_and_fetches_need():
    script = "import sys, django; django.setup(); import recsite.urls; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "catalog.search" in loaded
    assert not HEAVY & set(loaded)
