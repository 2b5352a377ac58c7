"""Fits allauth's sign-up, login and mail to this site."""

from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from django.db import transaction
from django.http import HttpRequest

from accounts import signup
from accounts.links import absolute_url
from accounts.models.members import Member, fold


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return signup.is_open(request)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        super().clean_username(username, shallow=True)
        if Member.objects.named(username):
            raise self.validation_error("username_taken")
        return username

    def save_user(self, request: HttpRequest, user: Member, form: Any, commit: bool = True) -> Any:
        # Hashing the password is slow, so it is done before the database is locked.
        super().save_user(request, user, form, commit=False)
        with transaction.atomic():
            if not hasattr(form, "sociallogin"):
                signup.admit(request)
            user.save()
        return user

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Failures count against the password being guessed, so a new one lifts a lockout."""
        name = credentials.get("username", "")
        member = Member.objects.named(name)
        target = f"{member.pk}:{member.get_session_auth_hash()}" if member else fold(name)
        super().pre_authenticate(request, username=target)

    def get_reset_password_from_key_url(self, key: str) -> str:
        link = super().get_reset_password_from_key_url(key)
        return absolute_url(urlsplit(link).path, self.request)

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        link = super().get_email_confirmation_url(request, emailconfirmation)
        return absolute_url(urlsplit(link).path, request)
