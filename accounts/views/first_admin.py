"""The one-time link that creates the first admin, so that there is no default password."""

from datetime import timedelta
from typing import Any

from allauth.account.signals import user_signed_up
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.core.signing import BadSignature, TimestampSigner
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from accounts.models import Member

LIFETIME = timedelta(days=1)
TEMPLATE = "admin/first_admin.html"


class FirstAdminForm(UserCreationForm):
    class Meta:
        model = Member
        fields = ["username"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs["autocomplete"] = "username"
        # Django's lists of rules are long, and a broken one is explained anyway.
        for field in self.fields.values():
            field.help_text = ""


def link() -> str | None:
    """A fresh link, or None once the site has an admin."""
    if _has_admin():
        return None
    return settings.SITE_URL + reverse("first_admin", args=[_signer().sign("admin")])


@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
@never_cache
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if _has_admin() or not _is_genuine(token):
        return _spent(request)
    form = FirstAdminForm(request.POST or None, instance=Member(is_staff=True, is_superuser=True))
    if not form.is_valid():
        return render(request, TEMPLATE, {"form": form})
    admin = form.save(commit=False)
    with transaction.atomic():
        # Hashing the password took long enough for a second click to get here too.
        if _has_admin():
            return _spent(request)
        admin.save()
    user_signed_up.send(Member, request=request, user=admin)
    login(request, admin, backend=settings.AUTHENTICATION_BACKENDS[0])
    return redirect(settings.ACCOUNT_SIGNUP_REDIRECT_URL)


def _spent(request: HttpRequest) -> HttpResponse:
    return render(request, TEMPLATE, {"has_admin": _has_admin()}, status=404)


def _has_admin() -> bool:
    return Member.objects.filter(is_superuser=True).exists()


def _is_genuine(token: str) -> bool:
    try:
        _signer().unsign(token, max_age=LIFETIME)
    except BadSignature:
        return False
    return True


def _signer() -> TimestampSigner:
    # No colons: terminals stop a clickable link at them.
    return TimestampSigner(salt=__name__, sep=".")
