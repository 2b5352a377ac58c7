"""Writes imported films into a member's opinions, and takes them out again."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.history import genres
from accounts.history.dated_feedback import FIELDS, DatedFeedback, merge
from accounts.models import HistoryImport, ImportedFilm, Member, Opinion

Status = ImportedFilm.Status
BATCH = 500
OUTCOME = ["status", "film", "offered", "chosen", "before", "after"]


def lock(member_id: int) -> bool:
    """Makes one member's imports, choices and undoings take turns. False if they have left."""
    return bool(Member.objects.select_for_update().filter(pk=member_id).values_list("pk"))


def apply(member_id: int, rows: Sequence[ImportedFilm]) -> None:
    """Saves the rows, and merges those that have a film into the opinions. Needs the lock."""
    for start in range(0, len(rows), BATCH):
        _apply_batch(member_id, rows[start : start + BATCH])


def _apply_batch(member_id: int, rows: Sequence[ImportedFilm]) -> None:
    films = {row.film_id for row in rows if row.film_id}
    held, changed, now = _held(member_id, films), {}, timezone.now()
    earlier = defaultdict(list)
    for film_id, feedback in (
        _changes(member_id).filter(film__in=films).values_list("film_id", "feedback")
    ):
        earlier[film_id].append(feedback)
    for row in rows:
        if row.film_id is None:
            continue
        row.status, row.offered = Status.MATCHED, []
        # Whatever the member has done since the same words were first imported is newer.
        if row.feedback in earlier[row.film_id]:
            continue
        before, arriving = held.get(row.film_id), DatedFeedback.from_json(row.feedback)
        after = merge(before, arriving) if before else arriving
        if before is None or after.undated != before.undated:
            after = replace(after, updated_at=after.updated_at or now)
            held[row.film_id] = changed[row.film_id] = after
            row.before, row.after = before and before.as_json(), after.as_json()
    _write(member_id, changed)
    _save(rows)


@transaction.atomic
def choose(row: ImportedFilm, film_id: int | None) -> None:
    """Settles which film a name means, in all the member's imports. None declines the offer."""
    member_id = row.source.member_id
    lock(member_id)
    rows = list(ImportedFilm.unmatched().filter(source__member=member_id, named=row.named))
    for each in rows:
        each.film_id, each.status, each.chosen = film_id, Status.WAITING, True
    apply(member_id, rows)


@transaction.atomic
def undo(job: HistoryImport) -> int:
    """Deletes an import and its changes. Gives the number of films left as changed since."""
    lock(job.member_id)
    own = _changes(job.member_id).filter(source=job)
    held: dict[int, DatedFeedback | None] = dict(
        _held(job.member_id, own.values_list("film", flat=True))
    )
    restored: dict[int, DatedFeedback | None] = {}
    others = defaultdict(list)
    for other in _changes(job.member_id).exclude(source=job):
        others[other.film_id].append(other)
    left, relinked = 0, {}
    for row in own.reverse():
        assert row.film_id and row.after
        if held.get(row.film_id) == DatedFeedback.from_json(row.after):
            before = DatedFeedback.from_json(row.before) if row.before else None
            held[row.film_id] = restored[row.film_id] = before
            continue
        left += 1
        for other in others[row.film_id]:
            # Undoing the later import must not bring this one back.
            if other.before == row.after:
                other.before = row.before
                relinked[other.pk] = other
    _save(relinked.values())
    _write(job.member_id, restored)
    genres.take_back(job)
    repeats = [row for row in _repeats_of(job) if row.film_id in restored]
    job.delete()
    apply(job.member_id, repeats)
    return left


def _repeats_of(job: HistoryImport) -> QuerySet[ImportedFilm]:
    """Later imports' rows that changed nothing, perhaps because this one had said the same.

    An import that changed nothing at all is left out: it is this file, imported twice.
    """
    later = _changes(job.member_id).filter(source__gt=job.pk).values("source")
    return ImportedFilm.objects.filter(source__in=later, after__isnull=True)


def _changes(member_id: int) -> QuerySet[ImportedFilm]:
    return ImportedFilm.objects.filter(source__member=member_id, after__isnull=False)


def _save(rows: Iterable[ImportedFilm]) -> None:
    ImportedFilm.objects.bulk_create(
        rows, BATCH, update_conflicts=True, unique_fields=["pk"], update_fields=OUTCOME
    )


def _held(member_id: int, films: Iterable[int | None]) -> dict[int, DatedFeedback]:
    opinions = Opinion.objects.select_for_update().filter(member=member_id, film__in=films)
    return {
        film_id: DatedFeedback(*rest) for film_id, *rest in opinions.values_list("film_id", *FIELDS)
    }


def _write(member_id: int, opinions: Mapping[int, DatedFeedback | None]) -> None:
    gone = [film_id for film_id, feedback in opinions.items() if feedback is None]
    for start in range(0, len(gone), BATCH):
        Opinion.objects.filter(member=member_id, film__in=gone[start : start + BATCH]).delete()
    Opinion.objects.bulk_create(
        [
            Opinion(member_id=member_id, film_id=film_id, **vars(feedback))
            for film_id, feedback in opinions.items()
            if feedback
        ],
        BATCH,
        update_conflicts=True,
        unique_fields=["member", "film"],
        update_fields=FIELDS,
    )
