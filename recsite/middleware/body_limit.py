"""Refuses an oversized request before reading it. Django alone would spool any upload to disk."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.history.files import MEGABYTE
from accounts.middleware import Handler

GUEST_BYTES, MEMBER_BYTES, STAFF_BYTES = MEGABYTE, 64 * MEGABYTE, 4096 * MEGABYTE


def limit_body(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        declared = request.headers.get("Content-Length", "")
        # Most requests are small, and so are spared the query that finds who sent them.
        size = float(declared) if declared.isdecimal() else 0
        if size > GUEST_BYTES and size > (limit := _limit(request)):
            context = {"megabytes": limit // MEGABYTE}
            return render(request, "413.html", context, status=HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        return get_response(request)

    return middleware


def _limit(request: HttpRequest) -> int:
    if not request.user.is_authenticated:
        return GUEST_BYTES
    return STAFF_BYTES if request.user.is_staff else MEMBER_BYTES
