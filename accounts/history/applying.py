"""Writes imported films into a member's opinions, and takes them out again."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.history import genres
from accounts.history.said import FIELDS, Said, merge
from accounts.models import HistoryImport, ImportedFilm, Member, Opinion

Status = ImportedFilm.Status
BATCH = 500
OUTCOME = ["status", "film", "offered", "chosen", "before", "after"]


def lock(member_id: int) -> bool:
    """Makes one member's imports, choices and undoings take turns. False if they have left."""
    return bool(Member.objects.select_for_update().filter(pk=member_id).values_list("pk"))


def apply(member_id: int, rows: Sequence[ImportedFilm]) -> None:
    """Saves the rows, and merges those that have a film into the opinions. Needs the lock."""
    held, changed, now = _held(member_id), {}, timezone.now()
    earlier = defaultdict(list)
    for film_id, said in _changes(member_id).values_list("film_id", "said"):
        earlier[film_id].append(said)
    for row in rows:
        if row.film_id is None:
            continue
        row.status, row.offered = Status.MATCHED, []
        # Whatever the member has done since the same words were first imported is newer.
        if row.said in earlier[row.film_id]:
            continue
        before, arriving = held.get(row.film_id), Said.from_json(row.said)
        after = merge(before, arriving) if before else arriving
        if before is None or after.undated != before.undated:
            after = replace(after, updated_at=after.updated_at or now)
            held[row.film_id] = changed[row.film_id] = after
            row.before, row.after = before and before.as_json(), after.as_json()
    _write(member_id, changed)
    ImportedFilm.objects.bulk_create(
        rows, BATCH, update_conflicts=True, unique_fields=["pk"], update_fields=OUTCOME
    )


@transaction.atomic
def choose(row: ImportedFilm, film_id: int | None) -> None:
    """Settles which film a name means, in all the member's imports. None declines the offer."""
    member_id = row.source.member_id
    lock(member_id)
    unmatched = ImportedFilm.unmatched().filter(source__member=member_id)
    rows = [each for each in unmatched if each.name == row.name]
    for each in rows:
        each.film_id, each.status, each.chosen = film_id, Status.WAITING, True
    apply(member_id, rows)


@transaction.atomic
def undo(job: HistoryImport) -> int:
    """Deletes an import and its changes. Gives the number of films left as changed since."""
    lock(job.member_id)
    held: dict[int, Said | None] = dict(_held(job.member_id))
    restored: dict[int, Said | None] = {}
    others = defaultdict(list)
    for other in _changes(job.member_id).exclude(source=job):
        others[other.film_id].append(other)
    left = 0
    for row in _changes(job.member_id).filter(source=job).reverse():
        assert row.film_id and row.after
        if held.get(row.film_id) == Said.from_json(row.after):
            before = Said.from_json(row.before) if row.before else None
            held[row.film_id] = restored[row.film_id] = before
            continue
        left += 1
        for other in others[row.film_id]:
            # Undoing the later import must not bring this one back.
            if other.before == row.after:
                ImportedFilm.objects.filter(pk=other.pk).update(before=row.before)
    _write(job.member_id, restored)
    genres.take_back(job)
    repeats = [row for row in _repeats_of(job) if row.film_id in restored]
    job.delete()
    apply(job.member_id, repeats)
    return left


def _repeats_of(job: HistoryImport) -> QuerySet[ImportedFilm]:
    """Later imports' rows that changed nothing, less those of a file merely imported twice."""
    later = _changes(job.member_id).filter(source__gt=job.pk).values("source")
    return ImportedFilm.objects.filter(source__in=later, after__isnull=True)


def _changes(member_id: int) -> QuerySet[ImportedFilm]:
    return ImportedFilm.objects.filter(source__member=member_id, after__isnull=False)


def _held(member_id: int) -> dict[int, Said]:
    opinions = Opinion.objects.select_for_update().filter(member=member_id)
    return {film_id: Said(*rest) for film_id, *rest in opinions.values_list("film_id", *FIELDS)}


def _write(member_id: int, opinions: Mapping[int, Said | None]) -> None:
    gone = [film_id for film_id, said in opinions.items() if said is None]
    for start in range(0, len(gone), BATCH):
        Opinion.objects.filter(member=member_id, film__in=gone[start : start + BATCH]).delete()
    Opinion.objects.bulk_create(
        [Opinion(member_id=member_id, film_id=pk, **vars(s)) for pk, s in opinions.items() if s],
        BATCH,
        update_conflicts=True,
        unique_fields=["member", "film"],
        update_fields=FIELDS,
    )
