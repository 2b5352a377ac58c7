"""Logs the reasons that members are shown, in batches, off the request's path.

Requests only append to a queue in memory. Each web process calls `flush` from a thread, so a
crash loses a few seconds of log and nothing else.
"""

import threading
import time
from collections import deque
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import OperationalError, transaction
from django.utils import timezone

from accounts.models import Member
from catalog.models import Film
from recommender.models import Explanation

if TYPE_CHECKING:
    from recommender.engine.serving.reasons import Pick

FLUSH_SECONDS = 2
# The page and the tap may reach different processes. An outcome waits this long, so that the
# other process has written the entry that it belongs to.
OUTCOME_DELAY = timedelta(seconds=2.5 * FLUSH_SECONDS)
# A tap is credited to the reasons shown for that film within this time before it.
OUTCOME_WINDOW = timedelta(days=1)
# Small transactions, so that a tap never waits long for SQLite's one write lock.
BATCH = 500
MOST_WAITING = 50_000


class Showing(NamedTuple):
    member_id: int
    place: str
    run_id: int | None
    pick: "Pick"
    wording: str
    at: datetime


class Outcome(NamedTuple):
    member_id: int
    film_id: int
    action: str
    at: datetime


# Appending and popping are atomic, so request threads need no lock.
_showings: deque[Showing] = deque(maxlen=MOST_WAITING)
_outcomes: deque[Outcome] = deque(maxlen=MOST_WAITING)
_flushing = threading.Lock()


def record(
    member: Member | AnonymousUser,
    place: str,
    run_id: int | None,
    shown: Sequence[tuple["Pick", str]],
) -> None:
    """Notes the picks and wordings on a page. Guests are not logged."""
    if member.pk is not None:
        now = timezone.now()
        _showings.extend([Showing(member.pk, place, run_id, *pair, now) for pair in shown])


def record_outcome(member: Member, film_id: int, action: str) -> None:
    """Notes a tap. The last one on a film is the one that stays in the log."""
    _outcomes.append(Outcome(member.pk, film_id, action, timezone.now()))


def flush(*, outcome_delay: timedelta = timedelta(0)) -> None:
    """Writes what is waiting. What cannot be written now stays for the next call."""
    with _flushing:
        while batch := [_showings.popleft() for _ in range(min(BATCH, len(_showings)))]:
            try:
                _write(batch)
            except OperationalError:
                _showings.extendleft(reversed(batch))
                raise
        while _outcomes and _outcomes[0].at <= timezone.now() - outcome_delay:
            _credit(_outcomes[0])
            _outcomes.popleft()


def flush_settled() -> None:
    flush(outcome_delay=OUTCOME_DELAY)


def discard() -> None:
    _showings.clear()
    _outcomes.clear()


def prune() -> None:
    """Deletes the entries past their age, except those that a reviewer has flagged."""
    cutoff = timezone.now() - timedelta(days=settings.EXPLANATION_LOG_DAYS)
    old = Explanation.objects.filter(shown_at__lt=cutoff, flagged=False)
    while Explanation.objects.filter(pk__in=old.values("pk")[: BATCH * 10]).delete()[0]:
        # SQLite's lock is not fair: without a pause, waiting taps would never get their turn.
        time.sleep(0.1)


@transaction.atomic
def _write(batch: list[Showing]) -> None:
    batch = _unwritten(batch)
    # A member or a film may have been deleted since the page was shown.
    members = _existing(Member, {showing.member_id for showing in batch})
    films = _existing(Film, {showing.pick.film_id for showing in batch})
    entries = [
        Explanation(
            member_id=member_id,
            film_id=pick.film_id,
            place=place,
            wording=wording,
            kind=pick.reason.kind,
            evidence=pick.reason.as_json(),
            score=pick.score,
            stars=pick.stars,
            run_id=run_id,
            shown_at=at,
            day=timezone.localdate(at),
        )
        for member_id, place, run_id, pick, wording, at in batch
        if member_id in members and pick.film_id in films
    ]
    Explanation.objects.bulk_create(entries, ignore_conflicts=True)


def _unwritten(batch: list[Showing]) -> list[Showing]:
    """Most showings repeat an earlier one, and looking costs far less than a refused insert."""
    zone = timezone.get_current_timezone()
    firsts = {
        (s.member_id, s.pick.film_id, timezone.localdate(s.at, zone), s.place, s.wording): s
        for s in reversed(batch)
    }
    members, films, days, *_ = map(set, zip(*firsts, strict=True))
    near = Explanation.objects.filter(member__in=members, film__in=films, day__in=days)
    written = set(near.values_list("member_id", "film_id", "day", "place", "wording"))
    return [showing for key, showing in reversed(firsts.items()) if key not in written]


def _existing(model: type[Member | Film], ids: set[int]) -> set[int]:
    return set(model.objects.filter(pk__in=ids).values_list("pk", flat=True))


def _credit(outcome: Outcome) -> None:
    Explanation.objects.filter(
        member_id=outcome.member_id,
        film_id=outcome.film_id,
        shown_at__range=(outcome.at - OUTCOME_WINDOW, outcome.at),
    ).exclude(outcome_at__gt=outcome.at).update(outcome=outcome.action, outcome_at=outcome.at)
