"""Who may sign up: anyone, whoever has an invitation, or nobody."""

from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import render

from accounts.models import Invitation, Member
from accounts.models.keys import digest_of

SESSION_KEY = "invitation"


def is_open(request: HttpRequest) -> bool:
    return settings.SIGNUP == "open" or _invitation(request).exists()


def may_invite(member: Member) -> bool:
    return settings.SIGNUP == "invitation" and member.has_perm("accounts.invite")


def present_invitation(request: HttpRequest, secret: str) -> bool:
    """Remembers a valid invitation, and says whether the visitor may now sign up."""
    if invitation := Invitation.valid().filter(digest=digest_of(secret)).first():
        request.session[SESSION_KEY] = invitation.digest
    return is_open(request)


def _invitation(request: HttpRequest) -> QuerySet[Invitation]:
    digest = request.session.get(SESSION_KEY)
    if settings.SIGNUP != "invitation" or not digest:
        return Invitation.objects.none()
    return Invitation.valid().filter(digest=digest)


def admit(request: HttpRequest) -> None:
    """Uses up the invitation. Of two people who sign up with it at once, only one deletes it."""
    if settings.SIGNUP != "open" and not _invitation(request).delete()[0]:
        raise ImmediateHttpResponse(render(request, "account/signup_closed.html", {"spent": True}))
