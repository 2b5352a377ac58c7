"""An opinion is the result of replaying a member's edits and imported rows, as they arrived.

So to undo a tap, undo an import or change a match is to remove an event and replay the film.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from django.utils import timezone

from accounts.feedback import Fields
from accounts.history.dated_feedback import DATES, FIELDS, DatedFeedback, fill_gaps, merge
from accounts.models import Edit, ImportedFilm, Member, Opinion

BATCH = 500
NOTHING = DatedFeedback()
FLAGS = {"watchlist", "dismissed"}


class EventKind(Enum):
    EDIT = auto()  # by the member: it sets its fields
    IMPORT = auto()  # of a row: the newer of it and the opinion stands
    REPEAT = auto()  # of the same row: it only restores what was cleared


class Event(NamedTuple):
    at: datetime
    kind: EventKind
    fields: Fields  # of a DatedFeedback, as JSON


def replay(events: Collection[Event]) -> DatedFeedback:
    held = NOTHING
    # Flags that the member took off themselves. One that a viewing cleared is not restored.
    unflagged: set[str] = set()
    for at, kind, fields in sorted(events, key=lambda event: event.at):
        given = DatedFeedback.from_json(fields)
        if kind is EventKind.EDIT:
            held = _edited(held, {name: getattr(given, name) for name in fields}, at)
            outdates_flags = given.settled or given.watchlist
            unflagged = set() if outdates_flags else unflagged | (fields.keys() & FLAGS)
        elif held is NOTHING:
            held, unflagged = given, set()
        else:
            held = merge(held, given) if kind is EventKind.IMPORT else fill_gaps(held, given)
            if not (held.watchlist or held.dismissed):
                held = held.edited({flag: getattr(given, flag) for flag in unflagged})
    if held is NOTHING or held.updated_at:
        return held
    # Only now, so that a row with no date counts as older than any that has one.
    return replace(held, updated_at=min(event.at for event in events))


def _edited(held: DatedFeedback, fields: Fields, at: datetime) -> DatedFeedback:
    after = held.edited(fields)
    if after.undated == NOTHING:
        return NOTHING
    if after != held and "updated_at" not in fields:
        rating_stands = (after.thumb, after.stars) == (held.thumb, held.stars)
        after = replace(after, updated_at=at, rated_at=held.rated_at if rating_stands else at)
    return after if after.rated else replace(after, rated_at=None)


@dataclass
class Timeline:
    """One member's events for one film, and the opinion that is stored."""

    stored: DatedFeedback = NOTHING
    events: list[Event] = field(default_factory=list)

    @property
    def next_moment(self) -> datetime:
        """Later than every event, even if another host's clock is ahead."""
        return max([timezone.now(), *(event.at + timedelta.resolution for event in self.events)])

    def edit(self, member_id: int, film_id: int, fields: Fields) -> Edit:
        """Adds an edit, and gives its row to be saved."""
        self.events.append(event := Event(self.next_moment, EventKind.EDIT, fields))
        return Edit(member_id=member_id, film_id=film_id, fields=fields, made_at=event.at)


def lock(member_id: int) -> None:
    """Makes one member's taps, imports and undoings take turns, until the transaction ends."""
    list(Member.objects.select_for_update(no_key=True).filter(pk=member_id).values_list("pk"))


def load(member_id: int, film_ids: Collection[int]) -> dict[int, Timeline]:
    """Whatever an opinion holds that its events do not explain is recorded as the member's edit.

    That covers a guest's taps, merged films and opinions from before there were events.
    """
    timelines, edits = _read(member_id, film_ids), []
    for film_id, timeline in timelines.items():
        stored, replayed = timeline.stored, replay(timeline.events)
        if stored != replayed:
            differing = [
                name for name in FIELDS if getattr(stored, name) != getattr(replayed, name)
            ]
            edits.append(timeline.edit(member_id, film_id, stored.as_json([*differing, *DATES])))
    Edit.objects.bulk_create(edits, BATCH)
    return timelines


def save(member_id: int, timelines: Mapping[int, Timeline]) -> None:
    """Brings each stored opinion into line with its events."""
    changed, emptied = [], []
    for film_id, timeline in timelines.items():
        before, timeline.stored = timeline.stored, replay(timeline.events)
        if timeline.stored == before:
            continue
        if timeline.stored is NOTHING:
            emptied.append(film_id)
        else:
            changed.append(Opinion(member_id=member_id, film_id=film_id, **vars(timeline.stored)))
    for batch in batches(emptied):
        Opinion.objects.filter(member=member_id, film__in=batch).delete()
    Opinion.objects.bulk_create(
        changed,
        BATCH,
        update_conflicts=True,
        unique_fields=["member", "film"],
        update_fields=FIELDS,
    )


@contextmanager
def replaying(member_id: int, film_ids: Collection[int]) -> Iterator[dict[int, Timeline]]:
    """For a block that adds or deletes those films' events in the database. Needs the lock.

    It gives their timelines, which are up to date again once the block has ended.
    """
    timelines = load(member_id, film_ids)
    yield timelines
    timelines.update(_read(member_id, film_ids))
    save(member_id, timelines)


def batches(ids: Collection[int]) -> Iterator[list[int]]:
    ordered = sorted(ids)
    return (ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH))


def _read(member_id: int, film_ids: Collection[int]) -> dict[int, Timeline]:
    timelines = {film_id: Timeline() for film_id in film_ids}
    for batch in batches(timelines):
        opinions = Opinion.objects.filter(member=member_id, film__in=batch)
        for film_id, *values in opinions.values_list("film_id", *FIELDS):
            timelines[film_id].stored = DatedFeedback(*values)
        edits = Edit.objects.filter(member=member_id, film__in=batch)
        for film_id, at, fields in edits.values_list("film_id", "made_at", "fields"):
            timelines[film_id].events.append(Event(at, EventKind.EDIT, fields))
        rows = ImportedFilm.objects.filter(source__member=member_id, film__in=batch)
        columns = ("film_id", "matched_at", "source__repeated_at", "feedback")
        for film_id, at, again, fields in rows.values_list(*columns):
            timelines[film_id].events.append(Event(at, EventKind.IMPORT, fields))
            if again and again > at:
                timelines[film_id].events.append(Event(again, EventKind.REPEAT, fields))
    return timelines
