"""Looks after the message broker."""

import sqlite3
from contextlib import closing

from django.conf import settings

from jobs.models import LONG, SHORT
from recsite.celery import app


def declare_queues() -> None:
    """Done once, first: processes that create the embedded broker's tables together collide."""
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=1)
        for name in (SHORT, LONG):
            app.amqp.queues[name].declare(channel=connection.default_channel)


def ping() -> None:
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)


def delete_consumed_messages() -> None:
    """Kombu's SQLAlchemy transport only hides a message that it has delivered."""
    if settings.BROKER_FILE:
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
