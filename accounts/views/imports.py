"""Uploading a history, following its import, and settling or undoing the result."""

import re
from http import HTTPStatus

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.history import applying, files, genres, listing, uploads
from accounts.history.entries import Unreadable, tidy
from accounts.http import MemberRequest, members_only, render_page, wants_fragment
from accounts.models import HistoryImport, ImportedFilm
from catalog.merging import successor
from catalog.models import Film
from catalog.search import search
from jobs.queueing import enqueue

Status = ImportedFilm.Status
GONE = "That import has already been undone, or replaced."
PAGE_LENGTH = 50
FILMS_FOUND = 8
NUMBER = re.compile("[0-9]{1,18}")
NONE_OF_THESE = "none"


@require_http_methods(["GET", "HEAD", "POST"])
@members_only
def upload(request: MemberRequest) -> HttpResponse:
    if request.method != "POST":
        return _upload_page(request)
    try:
        return redirect(enqueue(_new_import(request)))
    except Unreadable as error:
        return _upload_page(request, str(error), HTTPStatus.BAD_REQUEST)


def _upload_page(request: MemberRequest, problem: str = "", status: int = 200) -> HttpResponse:
    context = {
        "problem": problem,
        "largest": files.LARGEST_FILE,
        "largest_mb": files.LARGEST_FILE // files.MEGABYTE,
        "imports": uploads.imports_of(request.user),
    }
    return render(request, "account/import.html", context, status=status)


@require_safe
@members_only
def result(request: MemberRequest, pk: int) -> HttpResponse:
    job = uploads.imports_of(request.user).filter(pk=pk).first()
    if wants_fragment(request) and (job is None or job.finished):
        return HttpResponseClientRefresh()
    if job is None:
        messages.info(request, GONE)
        return _upload_page(request, status=HTTPStatus.NOT_FOUND)
    if not job.finished or job.error:
        return render_page(request, "account/import_progress.html", {"job": job}, "progress")
    counts = uploads.counts(job)
    present = [status for status in Status if counts[status]] or [Status.MATCHED]
    show = next((status for status in present if status == request.GET.get("show")), present[0])
    # What needs a look comes first.
    rows = job.films.filter(status=show).order_by("-overruled", "-restored", "-reason", "pk")
    if show == Status.CHOICE:
        # Answered rows leave this list, so page numbers would skip others.
        after = request.GET.get("after", "")
        rows = rows.filter(pk__gt=after if NUMBER.fullmatch(after) else 0).order_by("pk")
    page = Paginator(rows, PAGE_LENGTH).get_page(request.GET.get("page"))
    context = _summary(job, counts, show) | {
        "page": page,
        "lines": listing.lines(request.user, list(page)),
        "genres": sorted(dict(job.genres.items() & genres.choices_of(request.user).items())),
    }
    return render(request, "account/import_result.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@members_only
def choose(request: MemberRequest, pk: int, row_pk: int) -> HttpResponse:
    """Says which film a row means, whether or not it has one already."""
    rows = ImportedFilm.objects.filter(source__member=request.user, source=pk)
    rows = rows.exclude(status=Status.SKIPPED)
    row = get_object_or_404(rows, pk=row_pk)
    if request.method != "POST":
        query = tidy(request.GET.get("q", row.name.title))
        [line] = listing.lines(request.user, [row], search(query, FILMS_FOUND).ids.tolist())
        return render(request, "account/import_match.html", {"line": line, "query": query})
    applying.choose(row, _film_chosen(request))
    row = get_object_or_404(rows, pk=row_pk)
    [line] = listing.lines(request.user, [row])
    note = f"Matched with {line.film}." if line.film else f"{row} will wait for the right film."
    note = f"{note} {line.shortfall}".strip()
    if not wants_fragment(request):
        messages.success(request, note)
        # Not to the list, where a second tap would land on the next row.
        return redirect(request.path)
    context = _summary(row.source, uploads.counts(row.source), Status.CHOICE)
    context |= {"line": line, "note": note}
    return render(request, "account/parts/chosen.html", context)


@require_POST
@members_only
def undo(request: MemberRequest, pk: int) -> HttpResponse:
    if job := uploads.imports_of(request.user).filter(pk=pk).first():
        note = f"Undid the import of {job.file_name}."
        if left := applying.undo(job):
            note += f" Taps or other imports keep {left:,} of its films in your history."
        messages.success(request, note)
    else:
        messages.info(request, GONE)
    return redirect("import_history")


def _new_import(request: MemberRequest) -> HistoryImport:
    if not (file := request.FILES.get("file")):
        raise Unreadable("Choose a file first.")
    files.check_size(file.size or 0)
    return uploads.new_import(request.user, file.name or "", file.read())


def _film_chosen(request: MemberRequest) -> int | None:
    answer = request.POST.get("film", "")
    if answer == NONE_OF_THESE:
        return None
    if NUMBER.fullmatch(answer):
        film_id = successor(int(answer)) or int(answer)
        if Film.objects.filter(pk=film_id).exists():
            return film_id
    raise BadRequest("There is no such film.")


def _summary(job: HistoryImport, counts: dict[str, int], show: str) -> dict[str, object]:
    tabs = [(status, counts[status]) for status in Status]
    return {"job": job, "counts": counts, "tabs": tabs, "show": show}
