"""Answers the probes of load balancers and container engines."""

import logging

from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse

from accounts.middleware import Handler
from jobs.commands import is_migrated

logger = logging.getLogger(__name__)


def probes(get_response: Handler) -> Handler:
    """Middleware, because a probe names this host by its address and speaks plain HTTP."""
    migrated = False

    def readiness() -> HttpResponse:
        """Redis and storage are not asked: pages answer without them."""
        nonlocal migrated
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1")
            migrated = migrated or is_migrated()
        except DatabaseError as error:
            logger.warning("The database does not answer: %s", error)
            return _say("database unreachable", 503)
        return _say("ready") if migrated else _say("database not migrated", 503)

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path == "/healthz":
            return _say("ok")
        return readiness() if request.path == "/readyz" else get_response(request)

    return middleware


def _say(text: str, status: int = 200) -> HttpResponse:
    headers = {"Cache-Control": "no-store"}
    return HttpResponse(f"{text}\n", "text/plain; charset=utf-8", status, headers=headers)
