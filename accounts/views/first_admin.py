"""The one-time link that creates the first admin, so that there is no default password."""

from datetime import timedelta
from typing import Any

from allauth.account.signals import user_signed_up
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from accounts.links import absolute_url
from accounts.models import FirstAdminLink, Member
from accounts.models.keys import digest_of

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
    """A fresh link, or None while the site has an admin."""
    if _has_admin():
        return None
    return absolute_url(reverse("first_admin", args=[FirstAdminLink().issue()]))


@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    fresh = FirstAdminLink.objects.filter(created_at__gt=timezone.now() - LIFETIME)
    if _has_admin() or not fresh.filter(digest=digest_of(token)).exists():
        return _spent(request)
    form = FirstAdminForm(request.POST or None, instance=Member(is_staff=True, is_superuser=True))
    if not form.is_valid():
        return render(request, TEMPLATE, {"form": form})
    admin = form.save(commit=False)
    with transaction.atomic():
        # Hashing the password took long enough for a second click to get here too.
        if not FirstAdminLink.objects.all().delete()[0]:
            return _spent(request)
        admin.save()
    user_signed_up.send(Member, request=request, user=admin)
    login(request, admin, backend=settings.AUTHENTICATION_BACKENDS[0])
    return redirect(settings.ACCOUNT_SIGNUP_REDIRECT_URL)


def _spent(request: HttpRequest) -> HttpResponse:
    return render(request, TEMPLATE, {"has_admin": _has_admin()}, status=404)


def _has_admin() -> bool:
    return Member.objects.admins().exists()
