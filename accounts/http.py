"""What every viewers' view shares: the login check, htmx fragments and the way back."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.middleware import HtmxDetails

from accounts.models import Member

View = Callable[..., HttpResponse]


class Request(HttpRequest):
    htmx: HtmxDetails


class MemberRequest(Request):
    user: Member


def members_only(view: View) -> View:
    @wraps(view)
    def guarded(request: Request, **kwargs: Any) -> HttpResponse:
        if request.user.is_authenticated:
            return view(request, **kwargs)
        if wants_fragment(request):
            # htmx would follow a redirect and swap the login page into a card.
            return HttpResponse("Log in first.", status=HTTPStatus.UNAUTHORIZED)
        if request.method == "POST":
            messages.error(request, "You are logged out, so that was not saved.")
            return redirect_to_login(came_from(request))
        return redirect_to_login(request.get_full_path())

    return guarded


def wants_fragment(request: Request) -> bool:
    htmx = request.htmx
    return bool(htmx) and not htmx.boosted and not htmx.history_restore_request


def render_page(
    request: Request, template: str, context: dict[str, Any], *fragments: str, status: int = 200
) -> HttpResponse:
    """The whole page, or just the one of its fragments that htmx is aiming at."""
    if wants_fragment(request) and request.htmx.target in fragments:
        template = f"{template}#{request.htmx.target}"
    return render(request, template, context, status=status)


def came_from(request: HttpRequest) -> str:
    """The page of this site that the form was on, or the home page."""
    referer = request.headers.get("Referer", "")
    # A proxy may leave the port out of the Host header.
    hosts = {request.get_host(), urlsplit(settings.SITE_URL).netloc}
    if url_has_allowed_host_and_scheme(referer, hosts, request.is_secure()):
        return referer
    return resolve_url("home")
