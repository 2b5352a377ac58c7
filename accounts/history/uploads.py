"""Takes a file in, and tells what became of it."""

from django.db.models import Count, QuerySet

from accounts.history import files
from accounts.history.entries import Unreadable, tidy
from accounts.models import HistoryImport, ImportedFilm, Member
from jobs.models import UNFINISHED, State

MOST_UNFINISHED = 5


def new_import(member: Member, file_name: str, upload: bytes) -> HistoryImport:
    """An unsaved job. Raises Unreadable for what can be refused at a glance."""
    files.check(upload)
    if member.imports.filter(UNFINISHED).count() >= MOST_UNFINISHED:
        raise Unreadable(f"{MOST_UNFINISHED} imports are under way. Wait for one to finish.")
    # Earlier failures have been seen by now, and one that crashed still holds its file.
    imports_of(member).filter(state=State.FAILED).delete()
    return HistoryImport(member=member, file_name=tidy(file_name), upload=upload)


def imports_of(member: Member) -> QuerySet[HistoryImport]:
    return member.imports.defer("upload")


def counts(job: HistoryImport) -> dict[str, int]:
    """How many films have each status, and how many of the matched changed an opinion."""
    groups = job.films.order_by().values_list("status").annotate(Count("pk"))
    changed = job.films.filter(after__isnull=False).count()
    return dict.fromkeys(ImportedFilm.Status.values, 0) | dict(groups) | {"changed": changed}
