"""Uploading a history, following its import, and settling or undoing the result."""

from http import HTTPStatus

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.history import applying, files, listing, uploads
from accounts.history.entries import Unreadable
from accounts.http import MemberRequest, members_only, render_page, wants_fragment
from accounts.models import HistoryImport, ImportedFilm
from catalog.models import Film
from jobs.queueing import enqueue

Status = ImportedFilm.Status
PAGE_LENGTH = 50
IMPORTS_LISTED = 50
NONE_OF_THESE = "none"


@require_http_methods(["GET", "HEAD", "POST"])
@members_only
def upload(request: MemberRequest) -> HttpResponse:
    problem = ""
    if request.method == "POST":
        try:
            return redirect(enqueue(_new_import(request)))
        except Unreadable as error:
            problem = str(error)
    context = {
        "problem": problem,
        "largest": files.LARGEST_FILE,
        "largest_mb": files.LARGEST_FILE // files.MEGABYTE,
        "imports": uploads.imports_of(request.user)[:IMPORTS_LISTED],
    }
    status = HTTPStatus.BAD_REQUEST if problem else HTTPStatus.OK
    return render(request, "account/import.html", context, status=status)


@require_safe
@members_only
def result(request: MemberRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(uploads.imports_of(request.user), pk=pk)
    if job.finished and wants_fragment(request):
        return HttpResponseClientRefresh()
    if not job.finished or job.error:
        return render_page(request, "account/import_progress.html", {"job": job}, "progress")
    counts = uploads.counts(job)
    present = [status for status in Status if counts[status]] or [Status.MATCHED]
    show = next((status for status in present if status == request.GET.get("show")), present[0])
    page = Paginator(job.films.filter(status=show), PAGE_LENGTH).get_page(request.GET.get("page"))
    context = _summary(job, counts, show) | {"page": page, "lines": listing.lines(list(page))}
    return render(request, "account/import_result.html", context)


@require_POST
@members_only
def choose(request: MemberRequest, pk: int, row_pk: int) -> HttpResponse:
    rows = ImportedFilm.objects.filter(source__member=request.user, source=pk)
    row, answer = get_object_or_404(rows, pk=row_pk), request.POST.get("film", "")
    if row.status == Status.CHOICE:
        offered = {str(film.pk): film for film in Film.objects.filter(pk__in=row.offered)}
        if answer not in [*offered, NONE_OF_THESE]:
            raise BadRequest("That film was not one of the choices.")
        film = offered.get(answer)
        applying.choose(row, film.pk if film else None)
        row.refresh_from_db()
    note = f"Matched with {row.film}." if row.film else f"{row} will wait for the right film."
    if not wants_fragment(request):
        messages.success(request, note)
        return redirect(row.source)
    context = _summary(row.source, uploads.counts(row.source), Status.CHOICE) | {"note": note}
    return render(request, "account/parts/chosen.html", context)


@require_POST
@members_only
def undo(request: MemberRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(uploads.imports_of(request.user), pk=pk)
    note = f"Undid the import of {job.file_name}."
    if left := applying.undo(job):
        note += f" It left {left:,} film{pluralize(left)} that you have changed since."
    messages.success(request, note)
    return redirect("import_history")


def _new_import(request: MemberRequest) -> HistoryImport:
    if not (file := request.FILES.get("file")):
        raise Unreadable("Choose a file first.")
    files.check_size(file.size or 0)
    return uploads.new_import(request.user, file.name or "", file.read())


def _summary(job: HistoryImport, counts: dict[str, int], show: str) -> dict[str, object]:
    tabs = [(status, counts[status]) for status in Status]
    return {"job": job, "counts": counts, "tabs": tabs, "show": show}
