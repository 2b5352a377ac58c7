"""What running on SQLite or on PostgreSQL needs beyond Django's settings."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.db import connection, transaction

CHECKPOINT_SECONDS = 5
PREPARING = 0x4D6174696E6565  # an advisory lock's arbitrary number


def checkpoint() -> None:
    """Moves SQLite's write-ahead log into the database file, while nobody can write.

    Left to itself, SQLite does this beside other writers, which before 3.51.3 can, rarely,
    corrupt the database (its "WAL-reset" bug). So the settings turn that off.
    """
    with transaction.atomic(), closing(open_sqlite()) as second:
        second.execute("PRAGMA wal_checkpoint(PASSIVE)")


def open_sqlite() -> sqlite3.Connection:
    """A connection of its own to the site's database, outside any of Django's transactions."""
    database = sqlite3.connect(connection.settings_dict["NAME"], timeout=30)
    database.execute("PRAGMA wal_autocheckpoint=0")
    return database


@contextmanager
def one_host_at_a_time() -> Iterator[None]:
    """Lets hosts that start together take turns to migrate."""
    if connection.vendor != "postgresql":
        yield
        return
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [PREPARING])
        yield
