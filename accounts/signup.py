"""Who may sign up: anyone, whoever has an invitation, or nobody."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import render

from accounts.models import Invitation, Member
from accounts.models.keys import digest_of

logger = logging.getLogger(__name__)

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


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return is_open(request)

    def save_user(self, request: HttpRequest, user: Member, form: Any, commit: bool = True) -> Any:
        # Hashing the password is slow, so it is done before the database is locked.
        super().save_user(request, user, form, commit=False)
        with transaction.atomic():
            if not hasattr(form, "sociallogin"):
                _admit(request)
            user.save()
        return user


class ProviderAdapter(DefaultSocialAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return settings.OIDC_ADMITS or is_open(request)

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> Any:
        if not settings.OIDC_ADMITS:
            _admit(request)
        return super().save_user(request, sociallogin, form)

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        error: Any = None,
        exception: Exception | None = None,
        extra_context: Any = None,
    ) -> None:
        logger.warning("A login through OIDC_URL failed: %r", exception or error)


def _invitation(request: HttpRequest) -> QuerySet[Invitation]:
    digest = request.session.get(SESSION_KEY)
    if settings.SIGNUP != "invitation" or not digest:
        return Invitation.objects.none()
    return Invitation.valid().filter(digest=digest)


def _admit(request: HttpRequest) -> None:
    """Uses up the invitation. Of two people who sign up with it at once, only one deletes it."""
    if settings.SIGNUP != "open" and not _invitation(request).delete()[0]:
        raise ImmediateHttpResponse(render(request, "account/signup_closed.html", {"spent": True}))
