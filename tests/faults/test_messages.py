import os
import signal
import sqlite3
from contextlib import closing, contextmanager

from tests.faults.helpers import RUN, newest, skip_the_silence
from tests.waiting import wait_until

LONG = "queue_id = (SELECT id FROM kombu_queue WHERE name = 'long')"


@contextmanager
def messages_in_transit(site):
    """The embedded broker, while the trainer is kept from reading it."""
    trainer = site.child("--queues=long")
    path = site.home / "cache" / "broker.sqlite3"
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as broker:
        # With the lock in hand, the trainer cannot be frozen while it holds it.
        broker.execute("BEGIN EXCLUSIVE")
        os.kill(trainer, signal.SIGSTOP)
        try:
            broker.execute(f"DELETE FROM kombu_message WHERE {LONG}")
            broker.execute("COMMIT")
            yield broker
        finally:
            os.kill(trainer, signal.SIGCONT)


def test_a_dropped_message_is_sent_again(site, admin):
    with messages_in_transit(site) as broker:
        admin.retrain()
        assert broker.execute(f"DELETE FROM kombu_message WHERE {LONG}").rowcount == 1
    assert newest(site, RUN, "state") == ("queued",)
    skip_the_silence(site, RUN)
    site.wait_for_training()
    assert newest(site, RUN, "attempts, is_live") == (1, 1)


def test_a_message_delivered_twice_trains_once(site, admin):
    with messages_in_transit(site) as broker:
        twice = admin.retrain()
        columns = "visible, timestamp, payload, version, queue_id"
        copy = f"INSERT INTO kombu_message ({columns}) SELECT {columns} FROM kombu_message"
        assert broker.execute(f"{copy} WHERE {LONG}").rowcount == 1
    site.wait_for_training()
    # The queue is in order, so once a later run is done, the copy has been dealt with.
    later = admin.retrain()
    wait_until(lambda: newest(site, RUN, "id, state") == (later, "done"), "a later run")
    assert site.query(f"SELECT state, attempts FROM {RUN} WHERE id = ?", twice) == [("done", 1)]
