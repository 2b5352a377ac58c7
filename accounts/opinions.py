"""Reading and changing members' opinions. Every tap and every undo goes through here."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import Http404

from accounts import timelines
from accounts.feedback import Feedback, Fields, Tap
from accounts.history.dated_feedback import DatedFeedback
from accounts.models import Edit, Member, Opinion
from catalog.merging import successor
from catalog.models import Film

FEEDBACK_FIELDS = [field.name for field in fields(Feedback)]
MOST_EDITS = 50  # for one film. The oldest then go, and `timelines.load` keeps what they set.


@dataclass(frozen=True)
class Change:
    before: Feedback
    after: Feedback
    edit_id: int | None = None  # what to undo


def feedback_of(member: Member, film_ids: Iterable[int]) -> dict[int, Feedback]:
    """For those of the films that the member has an opinion of."""
    rows = member.opinions.filter(film__in=film_ids).values_list("film_id", *FEEDBACK_FIELDS)
    return {film_id: Feedback(*values) for film_id, *values in rows}


def watchlist_of(member: Member) -> QuerySet[Opinion, int]:
    """The ids of the films on the member's watchlist, the latest first."""
    saved = member.opinions.filter(watchlist=True).order_by("-updated_at", "-pk")
    return saved.values_list("film_id", flat=True)


def change(member: Member, film_id: int, tap: Tap | Fields) -> Change:
    """Records the tap, on the kept film if this one has just been merged away."""
    try:
        return _record(member, film_id, tap)
    except IntegrityError as error:
        if Film.objects.filter(pk=film_id).exists():
            raise
        if kept_id := successor(film_id):
            return change(member, kept_id, tap)
        raise Http404 from error


@transaction.atomic
def undo(member: Member, film_id: int, edit_id: int) -> Change:
    """Leaves the opinion as if that edit had never been made. Whatever came later stands."""
    timelines.lock(member.pk)
    with timelines.replaying(member.pk, [film_id]) as films:
        before = films[film_id].stored
        Edit.objects.filter(member=member, film=film_id, pk=edit_id).delete()
    return Change(_undated(before), _undated(films[film_id].stored))


@transaction.atomic
def _record(member: Member, film_id: int, tap: Tap | Fields) -> Change:
    timelines.lock(member.pk)
    timeline = timelines.load(member.pk, [film_id])[film_id]
    before = _undated(timeline.stored)
    wanted = before.fields_set_by(tap)
    after = before.edited(wanted)
    earlier = [event for event in timeline.events if event.kind is timelines.EventKind.EDIT]
    # A tap that agrees with an import changes nothing, but it must outlast that import.
    is_imported = len(earlier) < len(timeline.events)
    if after == before and (not is_imported or (earlier and earlier[-1].fields == wanted)):
        return Change(before, after)
    edit = timeline.edit(member.pk, film_id, wanted)
    edit.save()
    timelines.save(member.pk, {film_id: timeline})
    if len(earlier) > MOST_EDITS:
        Edit.objects.filter(
            member=member, film=film_id, made_at__lt=earlier[-MOST_EDITS].at
        ).delete()
    return Change(before, after, edit.pk if after != before else None)


def _undated(feedback: DatedFeedback) -> Feedback:
    return Feedback(*(getattr(feedback, name) for name in FEEDBACK_FIELDS))
