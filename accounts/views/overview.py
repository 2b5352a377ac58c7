from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from accounts.http import MemberRequest, Request, came_from, members_only, wants_fragment

THEMES = ("auto", "light", "dark")
THEME_COOKIE_SECONDS = 365 * 24 * 60 * 60


@require_safe
@members_only
def account(request: MemberRequest) -> HttpResponse:
    return render(request, "account/overview.html")


@require_POST
def theme(request: Request) -> HttpResponse:
    """The theme is a cookie, because it suits a screen more than a person."""
    chosen = request.POST.get("theme")
    if chosen is None or chosen not in THEMES:
        raise BadRequest("Unknown theme.")
    if wants_fragment(request):
        response = render(request, "parts/theme.html", {"theme": chosen})
    else:
        response = HttpResponseRedirect(came_from(request))
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie("theme", chosen, THEME_COOKIE_SECONDS, secure=secure, samesite="Lax")
    return response
