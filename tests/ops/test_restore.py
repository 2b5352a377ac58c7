"""What a restore must leave alone. tests/faults restores a running site."""

import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from redis import Redis

from tests.servers import manage
from tests.services import running_redis

DATABASE = "matinee.sqlite3"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    manage(home, "migrate")
    with closing(sqlite3.connect(home / DATABASE)) as database:
        database.execute("CREATE TABLE taps (number)")
    manage(home, "backup", home / "backup.zip")
    return home


def test_other_programs_keys_in_redis_are_neither_deleted_nor_used(home):
    theirs = {b"short", b"long", b"unacked", b":1:scroll"}
    use = "from django.core.cache import cache; from recsite import tasks; "
    use += "cache.set('scroll', 1); tasks.tidy.delay()"
    with running_redis() as server, Redis.from_url(server.url) as redis:
        redis.mset(dict.fromkeys(theirs, b"theirs"))
        manage(home, "shell", "-c", use, REDIS_URL=server.url)
        assert redis.keys("matinee:cache:*")
        manage(home, "restore", home / "backup.zip", "--replace", REDIS_URL=server.url)
        assert redis.mget(theirs) == [b"theirs"] * len(theirs)
        ours = set(redis.keys()) - theirs
    assert b"matinee:broker:short" in ours
    assert all(key.startswith(b"matinee:broker:") for key in ours)


def taps_in(database: Path):
    with closing(sqlite3.connect(database)) as opened:
        return {number for (number,) in opened.execute("SELECT number FROM taps")}


def test_a_write_during_a_restore_is_in_the_copy_set_aside_or_in_the_site(home, tmp_path):
    done, written = threading.Event(), set()

    def write():
        with closing(sqlite3.connect(home / DATABASE, timeout=60, isolation_level=None)) as site:
            while not done.wait(0.005):
                site.execute("INSERT INTO taps VALUES (?)", [len(written)])
                written.add(len(written))

    (writer := threading.Thread(target=write)).start()
    try:
        manage(home, "restore", home / "backup.zip", "--replace")
    finally:
        done.set()
        writer.join()
    with ZipFile(max(home.glob("before-restore-*.zip"))) as archive:
        before = taps_in(archive.extract(DATABASE, tmp_path))
    after = taps_in(home / DATABASE)
    assert before and after and not before & after
    assert before | after == written
