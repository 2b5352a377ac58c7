"""Logs the reasons that members are shown and what they then do, off the request's path.

Requests only append to a queue in memory. Each web process calls `flush` from a thread, so a
crash loses a few seconds of log and nothing else.
"""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from django.conf import settings
from django.db import IntegrityError, OperationalError, transaction
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from accounts.feedback import Feedback
from accounts.models import Member
from catalog.merging import successor
from catalog.models import Film
from recommender.engine.data.scale import DUD, LIKED
from recommender.models import Explanation, TrainingRun
from recommender.serving.wording import evidence

if TYPE_CHECKING:
    from recommender.engine.serving.reasons import Pick

FLUSH_SECONDS = 2
# The page and the tap may reach different processes. An outcome waits this long, so that the
# other process has written the entry that it belongs to.
OUTCOME_DELAY = timedelta(seconds=2.5 * FLUSH_SECONDS)
# A tap is credited to the entries for that film that were shown or tapped this recently.
OUTCOME_WINDOW = timedelta(days=1)
# Small transactions, so that a tap never waits long for SQLite's one write lock.
BATCH = 500
MOST_WAITING = 50_000
# Impressions that agree in all of these share one entry.
IDENTITY = ("member_id", "film_id", "day", "place", "wording", "run_id")


class Impression(NamedTuple):
    member_id: int
    run_id: int | None
    at: datetime
    place: str
    pick: "Pick"
    wording: str


class Reaction(NamedTuple):
    member_id: int
    film_id: int
    outcome: str
    at: datetime
    run: str  # as the tapped card gave it, if it did


# Appending and popping are atomic, so request threads need no lock.
_impressions: deque[Impression] = deque(maxlen=MOST_WAITING)
_reactions: deque[Reaction] = deque(maxlen=MOST_WAITING)
_flushing = threading.Lock()


def record(member: Member, run_id: int | None, shown: Iterable[tuple[str, "Pick", str]]) -> None:
    """Notes the place, pick and wording of each card on a page."""
    now = timezone.now()
    _impressions.extend([Impression(member.pk, run_id, now, *card) for card in shown])


def record_outcome(member: Member, film_id: int, feedback: Feedback, run: str = "") -> None:
    """Notes where a tap has left a film. The state is logged, so the order of taps is no matter."""
    _reactions.append(Reaction(member.pk, film_id, _outcome(feedback), timezone.now(), run))


def flush(*, outcome_delay: timedelta = timedelta(0)) -> None:
    """Writes what is waiting. What cannot be written now stays for the next call."""
    with _flushing:
        while batch := [_impressions.popleft() for _ in range(min(BATCH, len(_impressions)))]:
            try:
                _write(batch)
            except (OperationalError, IntegrityError):  # busy, or a film went during the write
                _impressions.extendleft(reversed(batch))
                raise
        while _reactions and _reactions[0].at <= timezone.now() - outcome_delay:
            _credit(_reactions[0])
            _reactions.popleft()


def flush_settled() -> None:
    flush(outcome_delay=OUTCOME_DELAY)


def discard() -> None:
    _impressions.clear()
    _reactions.clear()


def prune() -> None:
    """Deletes the entries past their age, except those that a reviewer has flagged."""
    cutoff = timezone.now() - timedelta(days=settings.EXPLANATION_LOG_DAYS)
    old = Explanation.objects.filter(shown_at__lt=cutoff, flagged=False)
    while Explanation.objects.filter(pk__in=old.values("pk")[: BATCH * 10]).delete()[0]:
        # SQLite's lock is not fair: without a pause, waiting taps would never get their turn.
        time.sleep(0.1)


def combine_entries(duplicate_id: int, kept_id: int, **kwargs: Any) -> None:
    """Makes one entry of two that a merge of films would make twins. The merge moves the rest."""
    entries = Explanation.objects.filter(film__in=[duplicate_id, kept_id]).select_for_update()
    twins = defaultdict(list)
    for pk, member_id, _, *rest in entries.values_list("pk", *IDENTITY):
        twins[member_id, *rest].append(pk)
    for pair in (pks for pks in twins.values() if len(pks) == 2):
        # The flagged one stays, since a reviewer may have its address.
        kept, other = both = list(entries.filter(pk__in=pair).order_by("-flagged", "shown_at"))
        kept.note = "\n\n".join(dict.fromkeys(entry.note for entry in both if entry.note))
        kept.repeated_at = max(entry.repeated_at or entry.shown_at for entry in both)
        kept.shown_at = min(kept.shown_at, other.shown_at)
        if other.outcome_at and (not kept.outcome_at or other.outcome_at > kept.outcome_at):
            kept.outcome, kept.outcome_at = other.outcome, other.outcome_at
        other.delete()
        kept.save()


def _outcome(feedback: Feedback) -> str:
    """The most telling thing that the viewer has said, as staff read it."""
    if feedback.stars and not (feedback.thumb and DUD < feedback.stars < LIKED):
        return f"{feedback.stars:g} stars"
    standing = {
        "like": feedback.thumb > 0,
        "dislike": feedback.thumb < 0,
        "dismiss": feedback.dismissed,
        "scored": any(feedback.scores.values()),
        "seen": feedback.seen,
        "watchlist": feedback.watchlist,
        "mute": feedback.muted,
    }
    return next((word for word, stands in standing.items() if stands), "undo")


@transaction.atomic
def _write(batch: list[Impression]) -> None:
    # While these waited, what they refer to may have been deleted, and a film merged.
    members = _existing(Member, {each.member_id for each in batch})
    runs = {None, *_existing(TrainingRun, {each.run_id for each in batch if each.run_id})}
    films = _current_ids({each.pick.film_id for each in batch})
    zone = timezone.get_current_timezone()
    by_entry = defaultdict(list)
    for each in batch:
        if (
            each.member_id in members
            and each.run_id in runs
            and (film_id := films[each.pick.film_id])
        ):
            day = timezone.localdate(each.at, zone)
            by_entry[each.member_id, film_id, day, each.place, each.wording, each.run_id].append(
                each
            )

    # Most impressions repeat an earlier one, and looking costs far less than a refused insert.
    days = {day for _, _, day, *_ in by_entry}
    near = Explanation.objects.filter(member__in=members, film__in=films.values(), day__in=days)
    written = {row[1:]: row[0] for row in near.values_list("pk", *IDENTITY)}
    new, repeated = [], defaultdict(list)
    for identity, (first, *again) in by_entry.items():
        if identity in written:
            repeated[(again or [first])[-1].at].append(written[identity])
            continue
        entry = Explanation(
            **dict(zip(IDENTITY, identity, strict=True)),
            kind=first.pick.reason.kind,
            evidence=evidence(first.pick.reason),
            score=first.pick.score,
            stars=first.pick.stars,
            shown_at=first.at,
            repeated_at=again[-1].at if again else None,
        )
        new.append(entry)
    Explanation.objects.bulk_create(new, ignore_conflicts=True)
    for at, pks in repeated.items():
        Explanation.objects.filter(pk__in=pks).update(repeated_at=at)


def _credit(reaction: Reaction) -> None:
    """Credits the card's model, or else the last to be shown or tapped, in each of its places."""
    member_id, film_id, outcome, at, run = reaction
    last_at = Greatest(Coalesce("repeated_at", "shown_at"), Coalesce("outcome_at", "shown_at"))
    entries = (
        Explanation.objects.annotate(last_at=last_at)
        .filter(member=member_id, film=_current_ids({film_id})[film_id], shown_at__lte=at)
        .filter(last_at__gte=at - OUTCOME_WINDOW)
    )
    for run_id in entries.order_by("-last_at").values_list("run", flat=True):
        if run in ("", str(run_id or 0)):
            credited = entries.filter(run=run_id).exclude(outcome_at__gt=at)
            credited.update(outcome=outcome, outcome_at=at)
            return


def _current_ids(film_ids: set[int]) -> dict[int, int | None]:
    """Each film's own id, that of the film that it was merged into, or None if it is gone."""
    existing = _existing(Film, film_ids)
    return {pk: pk if pk in existing else successor(pk) for pk in film_ids}


def _existing(model: type[Member | Film | TrainingRun], ids: set[int]) -> set[int]:
    return set(model.objects.filter(pk__in=ids).values_list("pk", flat=True))
