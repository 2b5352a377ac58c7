"""Turns a plan into SQL beforehand, so that the write lock is held only while it runs.

The ORM's bulk methods would spend most of the transaction in Python, preparing values.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection

from catalog.importing.pairing import FilmRow
from catalog.importing.plan import WRITTEN, ImportPlan
from catalog.models import Duplicate, Film, new_revision


class Writes:
    def __init__(self, plan: ImportPlan) -> None:
        self.plan = plan
        revision = new_revision()
        self.inserts = [(*_values(row), revision, "{}") for row in plan.new]
        self.updates = [(*_values(row), revision, pk) for pk, row in plan.changed.items()]

    def apply(self, remove_others: bool) -> int:
        """Make the changes, inside the caller's transaction; say how many films were removed."""
        table = connection.ops.quote_name(Film._meta.db_table)
        columns = [connection.ops.quote_name(name) for name in (*WRITTEN, "revision")]
        assignments = ", ".join(f"{column} = %s" for column in columns)
        blanks = ", ".join(["%s"] * (len(columns) + 1))
        if connection.vendor == "postgresql":
            # As in SQLite, writes that name a film now wait, and reads do not. Otherwise one could
            # take up a film that is about to be deleted, or deadlock with the updates below.
            with connection.cursor() as cursor:
                cursor.execute(f"LOCK TABLE {table} IN EXCLUSIVE MODE")
        # Looked up under the lock, because members go on rating meanwhile.
        removed = self.plan.removable() if remove_others else set()
        # community_id is unique, so the old set's ids are freed before the new set's are given.
        numbered = {pk for pk, row in self.plan.others.items() if row["community_id"] is not None}
        freed = {*numbered, *self.plan.changed} if self.plan.replaces_set else set()
        free = "community_id = NULL, rating_count = 0, rating_mean = NULL"
        _run(f"DELETE FROM {table} WHERE id = %s", _singly(removed))
        _run(f"UPDATE {table} SET {free} WHERE id = %s", _singly(freed))
        _run(f"UPDATE {table} SET {assignments} WHERE id = %s", self.updates)
        _run(f"INSERT INTO {table} ({', '.join(columns)}, edits) VALUES ({blanks})", self.inserts)
        if self.plan.replaces_set:
            Duplicate.objects.update(community_id=None)
            for pk, movie_id in self.plan.duplicates.items():
                Duplicate.objects.filter(pk=pk).update(community_id=movie_id)
        return len(removed)


def _values(row: FilmRow) -> list[Any]:
    values = (row[name] for name in WRITTEN)
    return [json.dumps(value) if isinstance(value, list) else value for value in values]


def _singly(pks: Iterable[int]) -> list[tuple[int]]:
    return [(pk,) for pk in sorted(pks)]


def _run(statement: str, rows: Sequence[Sequence[Any]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(statement, rows)
