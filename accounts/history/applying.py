"""Puts imported rows into a member's opinions, moves them to another film, and takes them out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.utils import timezone

from accounts import timelines
from accounts.history import genres
from accounts.history.dated_feedback import DatedFeedback
from accounts.models import HistoryImport, ImportedFilm

Status = ImportedFilm.Status
MATCH_FIELDS = ["status", "film", "offered", "chosen", "matched_at"]
EFFECTS = ("changed", "restored", "overruled")


def apply(
    member_id: int,
    rows: Sequence[ImportedFilm],
    *,
    former_films: Iterable[int] = (),
    replacing: HistoryImport | None = None,
) -> None:
    """Saves the rows, and replays their films and any that they have left. Needs the lock.

    Rows that replace an import of the same file restore what has been cleared since.
    """
    matched = [(row, row.film_id) for row in rows if row.film_id]
    with timelines.replaying(member_id, {*former_films, *(pk for _, pk in matched)}) as after:
        before = dict(after)
        now = max((each.next_moment for each in before.values()), default=timezone.now())
        for row, _ in matched:
            row.status, row.matched_at = Status.MATCHED, row.matched_at or now
            row.offered = row.offered if row.chosen else []
        if replacing:
            replacing.delete()
            successor = HistoryImport.objects.filter(member=member_id, digest=replacing.digest)
            successor.update(repeated_at=now)
        ImportedFilm.objects.bulk_create(
            rows,
            timelines.BATCH,
            update_conflicts=True,
            unique_fields=["pk"],
            update_fields=[*MATCH_FIELDS, *EFFECTS],
        )
    _note_effects((row, before[pk], after[pk]) for row, pk in matched)


@transaction.atomic
def choose(row: ImportedFilm, film_id: int | None) -> None:
    """Settles which film a name means, in all the member's imports. None declines them all."""
    member_id = row.source.member_id
    timelines.lock(member_id)
    named = ImportedFilm.objects.filter(source__member=member_id, named=row.named)
    rows = list(named.exclude(status=Status.SKIPPED))
    if film_id:
        rows = [each for each in rows if each.film_id != film_id]
    former_films = [each.film_id for each in rows if each.film_id]
    for each in rows:
        each.offered = list(dict.fromkeys(filter(None, [*each.offered, each.film_id, film_id])))
        each.film_id, each.matched_at = film_id, None
        each.status, each.chosen = Status.WAITING, True
        each.changed = each.restored = each.overruled = False
    apply(member_id, rows, former_films=former_films)


@transaction.atomic
def undo(job: HistoryImport) -> int:
    """Deletes an import. Gives the number of its films that the member still has an opinion of."""
    timelines.lock(job.member_id)
    film_ids = set(job.films.exclude(film=None).values_list("film", flat=True))
    with timelines.replaying(job.member_id, film_ids) as films, genres.replaying(job.member_id):
        job.delete()
    return sum(timeline.stored is not timelines.NOTHING for timeline in films.values())


def _note_effects(
    rows: Iterable[tuple[ImportedFilm, timelines.Timeline, timelines.Timeline]],
) -> None:
    """Takes each row with its film's timeline from before it arrived, and from after."""
    by_effects = defaultdict(list)
    for row, before, after in rows:
        changed = before.stored.undated != after.stored.undated
        restored = changed and any(
            event.kind is timelines.EventKind.IMPORT and event.fields == row.feedback
            for event in before.events
        )
        overruled = bool(DatedFeedback.from_json(row.feedback).missing_from(after.stored))
        by_effects[changed, restored, overruled].append(row.pk)
    for effects, ids in by_effects.items():
        flags = dict(zip(EFFECTS, effects, strict=True))
        for batch in timelines.batches(ids):
            ImportedFilm.objects.filter(pk__in=batch).update(**flags)
