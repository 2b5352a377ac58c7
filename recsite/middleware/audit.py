"""Logs who signed in, who was refused, and what was slow."""

import logging
import time
from http import HTTPStatus
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.signals import password_changed, password_reset, user_signed_up
from django.contrib.auth.signals import user_logged_in, user_login_failed
from django.dispatch import Signal, receiver
from django.http import HttpRequest, HttpResponse

from accounts.middleware import Handler

logger = logging.getLogger(__name__)

SLOW_SECONDS = 2
REFUSALS = {HTTPStatus.FORBIDDEN, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.TOO_MANY_REQUESTS}
EVENTS = {
    user_signed_up: "Sign-up",
    user_logged_in: "Login",
    # The name tried is left out, since people type their password there.
    user_login_failed: "Failed login",
    password_changed: "Password change",
    password_reset: "Password reset",
}


@receiver(list(EVENTS))
def log_event(
    signal: Signal, request: HttpRequest | None, user: Any = None, **details: Any
) -> None:
    logger.info("%s by %s", EVENTS[signal], _who(request, user))


def log_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.monotonic()
        response = get_response(request)
        seconds = time.monotonic() - began
        if response.status_code in REFUSALS or seconds > SLOW_SECONDS:
            # The route and not the path, which may hold a secret link.
            route = request.resolver_match.route if request.resolver_match else "…"
            who, status = _who(request, request.user), response.status_code
            logger.warning(
                "%s /%s by %s: %s after %.1f s", request.method, route, who, status, seconds
            )
        return response

    return middleware


def _who(request: HttpRequest | None, user: Any) -> str:
    person = f"member {user.pk}" if user and user.pk else "a guest"
    if request and "REMOTE_ADDR" in request.META:
        return f"{person} at {get_adapter().get_client_ip(request)}"
    return person
