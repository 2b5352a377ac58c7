"""Ways in besides a password: an invitation, and an OpenID Connect provider."""

import logging
from collections.abc import Callable
from http import HTTPStatus

from allauth.socialaccount.providers.openid_connect import views as oidc
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from requests import RequestException

from accounts import signup

logger = logging.getLogger(__name__)


@require_safe
def invited(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening the link does not use it up, since chat apps open links to preview them."""
    if request.user.is_authenticated:
        return redirect("home")
    if signup.present_invitation(request, secret):
        return redirect("account_signup")
    return render(request, "account/signup_closed.html", {"spent": True}, status=HTTPStatus.GONE)


def oidc_login(request: HttpRequest, provider_id: str) -> HttpResponse:
    response = _asking_provider(oidc.login, request, provider_id)
    if not (address := response.get("Location")):
        return response
    # The content security policy lets no form lead to another site, even by redirects.
    context = {"address": address, "provider": settings.OIDC_NAME}
    leaving = render(request, "socialaccount/leaving.html", context)
    leaving["Refresh"] = f"0; url={address}"
    return leaving


def oidc_callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    return _asking_provider(oidc.callback, request, provider_id)


def _asking_provider(
    view: Callable[[HttpRequest, str], HttpResponse], request: HttpRequest, provider_id: str
) -> HttpResponse:
    try:
        return view(request, provider_id)
    except RequestException as error:
        logger.warning("The provider at OIDC_URL did not answer properly: %s", error)
        template = "socialaccount/authentication_error.html"
        return render(request, template, {"unreachable": True}, status=HTTPStatus.BAD_GATEWAY)
