"""The page from which a member downloads their history."""

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from accounts.history.exporting import FORMATS, export
from accounts.http import MemberRequest, members_only


@require_safe
@members_only
def exports(request: MemberRequest) -> HttpResponse:
    return render(request, "account/export.html", {"films": request.user.opinions.count()})


@require_safe
@members_only
def download(request: MemberRequest, layout: str) -> HttpResponse:
    if not (form := FORMATS.get(layout)):
        raise Http404
    content = export(request.user, form).encode(form.encoding)
    disposition = content_disposition_header(True, f"{layout}-{timezone.localdate()}.csv")
    headers = {"Content-Disposition": disposition}
    return HttpResponse(content, "text/csv; charset=utf-8", headers=headers)
