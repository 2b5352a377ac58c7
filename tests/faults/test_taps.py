import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPException
from itertools import count
from urllib.error import HTTPError

from tests.faults.helpers import films, lock_out
from tests.servers import manage
from tests.visitors import Visitor, new_member
from tests.waiting import wait_until

MOST_TAPS = 5000


@contextmanager
def tapping(members, *, tolerated=()):
    """Each member rates film after film. Gives a function that waits for one more tap by each."""
    stop, taps, catalogue = threading.Event(), dict.fromkeys(members, 0), films(members[0].site)

    def tap(member):
        for number in count():
            if stop.wait(0.05) or number == MOST_TAPS:
                return
            try:
                member.rate(catalogue[number % len(catalogue)], 1 + number % 7 % 5)
                taps[member] += 1
            except HTTPError:
                raise
            except tolerated:
                continue

    def another_round():
        before = dict(taps)
        ended = lambda: any(future.done() for future in futures)  # noqa: E731
        wait_until(lambda: ended() or all(taps[m] > before[m] for m in members), "taps")

    with ThreadPoolExecutor(len(members)) as pool:
        futures = [pool.submit(tap, member) for member in members]
        try:
            another_round()
            yield another_round
            another_round()
        finally:
            stop.set()
    for future in futures:
        future.result()
    assert all(member.has_lost_nothing() for member in members)


def members(site, prefix, how_many):
    """Each from an address of their own, as the proxy would report it."""
    return [
        new_member(site, f"{prefix}{n}", **{"X-Forwarded-For": f"192.0.2.{n + 1}"})
        for n in range(how_many)
    ]


def test_killing_the_web_server_during_writes_loses_no_acknowledged_tap(site):
    with tapping(members(site, "writer", 6), tolerated=(OSError, HTTPException)) as another_round:
        for _ in range(2):
            web = site.child("gunicorn")
            os.killpg(web, signal.SIGKILL)
            wait_until(lambda: site.child("gunicorn") != web, "a new web server")  # noqa: B023
            wait_until(site.answers, "it to answer")
            another_round()
    assert "The web server ended with status -9; restarting it" in site.output


def test_fifty_members_tap_through_a_retrain_and_an_import_without_an_error(
    site, admin, world_folder
):
    seen = len(site.output)
    with tapping(members(site, "member", 50)):
        admin.retrain()
        manage(site.home, "import_dataset", world_folder)
        site.wait_for_training()
    assert "locked" not in site.output[seen:]


def test_login_throttling_counts_across_processes_and_by_the_proxys_word(site):
    def from_address(forwarded, name):
        return Visitor(site, name, {"X-Forwarded-For": forwarded})

    assert lock_out([from_address(f"198.51.100.{n}", "someone") for n in range(20)]) == 5
    # What a client writes to the left of the proxy's entry does not make it someone else.
    posing = [from_address(f"192.0.2.{n}, 203.0.113.1", f"name{n}") for n in range(20)]
    assert lock_out(posing) == 10
    page = from_address("203.0.113.2", "").submit("/account/login/", login="x", password="wrong")
    assert "Too many failed" not in page
