import threading
from http import HTTPStatus

from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer
from ninja.throttling import AuthRateThrottle

from accounts.models import ApiToken, Member


class ApiRequest(HttpRequest):
    auth: Member


class PersonalToken(HttpBearer):
    """The only way in. A login's cookie counts for nothing, so no other site can forge a call."""

    def authenticate(self, request: HttpRequest, token: str) -> Member | None:
        if not (found := ApiToken.use(token)):
            return None
        if request.method != "GET" and not found.may_write:
            raise HttpError(HTTPStatus.FORBIDDEN, "This token may only read.")
        return found.member


class MemberThrottle(AuthRateThrottle, threading.local):
    """Ninja's throttle keeps each request's count on itself, so every thread needs its own."""
