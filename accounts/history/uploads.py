"""Takes a file in, within a member's limits, and tells what became of it."""

import json
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Count, Q, QuerySet, Sum

from accounts import timelines
from accounts.history import files
from accounts.history.applying import EFFECTS
from accounts.history.entries import Unreadable, tidy
from accounts.models import HistoryImport, ImportedFilm, Member
from jobs.models import UNFINISHED, State

MOST_UNFINISHED = 5
MOST_KEPT = 200
LARGEST_IN_ALL = 50 * files.MEGABYTE  # about 200,000 films
ROW_OVERHEAD = 100  # bytes of columns and indexes besides the text


@transaction.atomic
def new_import(member: Member, file_name: str, upload: bytes) -> HistoryImport:
    """A saved job. Raises Unreadable for what can be refused at a glance."""
    files.check(upload)
    timelines.lock(member.pk)
    if member.imports.filter(UNFINISHED).count() >= MOST_UNFINISHED:
        raise Unreadable(f"{MOST_UNFINISHED} imports are under way. Wait for one to finish.")
    # Earlier failures have been seen by now, and one that crashed still holds its file.
    imports_of(member).filter(state=State.FAILED).delete()
    return member.imports.create(file_name=tidy(file_name), upload=upload)


def size_of(rows: Iterable[ImportedFilm], left_out: list[str]) -> int:
    texts = (json.dumps([row.named, row.feedback, row.reason, row.offered]) for row in rows)
    return sum(len(text) + ROW_OVERHEAD for text in texts) + len(json.dumps(left_out))


def check_room(others: QuerySet[HistoryImport], size: int) -> None:
    """Raises Unreadable if an import of that size does not fit beside the member's others."""
    kept = others.aggregate(count=Count("pk"), size=Sum("size", default=0))
    if kept["count"] >= MOST_KEPT or kept["size"] + size > LARGEST_IN_ALL:
        raise Unreadable(
            f"You can keep {MOST_KEPT} imports, of {LARGEST_IN_ALL // files.MEGABYTE} MB in all. "
            "Undo an old one to make room: films that another import also lists will stay."
        )


def imports_of(member: Member) -> QuerySet[HistoryImport]:
    return member.imports.defer("upload")


def counts(job: HistoryImport) -> dict[str, int]:
    """How many films have each status, and how many had each effect."""
    conditions = {status: Q(status=status) for status in ImportedFilm.Status.values}
    conditions |= {f"{effect}_films": Q(**{effect: True}) for effect in EFFECTS}
    return job.films.aggregate(**{name: Count("pk", filter=q) for name, q in conditions.items()})
