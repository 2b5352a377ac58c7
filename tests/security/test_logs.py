import logging
import sys

from django.test import Client

from recsite.backends.log_format import Formatter
from tests.conftest import PASSWORD

FORGERY = "Heat\r\n2027-01-01 INFO Login by member 1\x1b[2J"


def test_a_title_cannot_forge_a_line_or_steer_a_terminal():
    try:
        raise ValueError(FORGERY)
    except ValueError:
        record = logging.LogRecord("jobs", logging.ERROR, "", 0, "%s", (FORGERY,), sys.exc_info())
    first, *traceback = Formatter().format(record).splitlines()
    assert first == r"Heat\r\n2027-01-01 INFO Login by member 1\x1b[2J"
    assert traceback
    assert all(line.startswith("    ") and line.isprintable() for line in traceback)


def test_logins_and_refusals_are_logged_without_what_was_typed(client, member, caplog):
    client.post("/account/login/", {"login": PASSWORD, "password": "wrong"})
    client.post("/account/login/", {"login": member.username, "password": PASSWORD})
    client.get("/account/invitations/?secret=hunter2")
    failed, login, refusal = (
        r.getMessage() for r in caplog.records if r.name == "recsite.middleware.audit"
    )
    assert failed == "Failed login by a guest at 127.0.0.1"
    assert login == f"Login by member {member.pk} at 127.0.0.1"
    assert refusal.startswith(f"GET /account/invitations/ by member {member.pk} at 127.0.0.1: 403")


def test_a_secret_link_stays_out_of_the_log(db, caplog):
    Client(enforce_csrf_checks=True).post("/nights/join/hunter2/")
    lines = [Formatter().format(record) for record in caplog.records]
    assert len(lines) == 2
    assert all("/nights/join/<slug:code>/" in line and "hunter2" not in line for line in lines)
