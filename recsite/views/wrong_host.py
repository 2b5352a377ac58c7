"""Says what to do when the site is reached at an address that it was not told about."""

import logging

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.template.loader import render_to_string
from django.views import defaults

logger = logging.getLogger(__name__)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not isinstance(exception, DisallowedHost):
        return defaults.bad_request(request, exception)
    logger.warning(
        "A request for the host %r was refused. If that is this site, set MATINEE_URL to it.",
        request.headers.get("Host"),
    )
    return HttpResponseBadRequest(render_to_string("recsite/wrong_host.html"))
