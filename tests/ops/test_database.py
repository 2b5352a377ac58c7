import sqlite3
from contextlib import closing

import pytest
from django.db import connection

from accounts.models import Member
from recsite.ops import database


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL looks after its own log")
def test_a_checkpoint_moves_commits_from_the_log_into_the_database_file(transactional_db):
    def in_the_file_alone():
        uri = f"file:{connection.settings_dict['NAME']}?immutable=1"
        with closing(sqlite3.connect(uri, uri=True)) as file:
            return file.execute("SELECT username FROM accounts_member").fetchall()

    database.checkpoint()
    Member.objects.create(username="late")
    assert in_the_file_alone() == []
    database.checkpoint()
    assert in_the_file_alone() == [("late",)]
