"""The pages on which API tokens and invitations are made, used and revoked."""

from http import HTTPStatus
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.http import MemberRequest, members_only
from accounts.links import absolute_url
from accounts.models import ApiToken, Invitation
from accounts.signup import may_invite, present_invitation

MOST_KEYS = 50


class TokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["label", "may_write"]
        labels = {"label": "What is it for?"}


class InvitationForm(forms.ModelForm):
    class Meta:
        model = Invitation
        fields = ["label"]
        labels = {"label": "Who is it for?"}


@require_http_methods(["GET", "HEAD", "POST"])
@members_only
def tokens(request: MemberRequest) -> HttpResponse:
    return _page(request, "account/tokens.html", TokenForm, request.user.tokens.all())


@require_POST
@members_only
def revoke_token(request: MemberRequest, pk: int) -> HttpResponse:
    if request.user.tokens.filter(pk=pk).delete()[0]:
        messages.success(request, "Revoked the token.")
    return redirect("tokens")


@require_http_methods(["GET", "HEAD", "POST"])
@members_only
def invitations(request: MemberRequest) -> HttpResponse:
    if not may_invite(request.user):
        raise PermissionDenied
    request.user.invitations.exclude(pk__in=Invitation.valid()).delete()
    own = request.user.invitations.all()
    return _page(request, "account/invitations.html", InvitationForm, own)


@require_POST
@members_only
def revoke_invitation(request: MemberRequest, pk: int) -> HttpResponse:
    if request.user.invitations.filter(pk=pk).delete()[0]:
        messages.success(request, "Revoked the invitation.")
    return redirect("invitations")


@require_safe
def invited(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening the link does not use it up, since chat apps open links to preview them."""
    if request.user.is_authenticated:
        return redirect("home")
    if present_invitation(request, secret):
        return redirect("account_signup")
    return render(request, "account/signup_closed.html", {"spent": True}, status=HTTPStatus.GONE)


def _page(
    request: MemberRequest, template: str, kind: type[forms.ModelForm], keys: QuerySet[Any]
) -> HttpResponse:
    """A new secret is shown in the answer itself, so that no session or cookie ever holds it."""
    form, secret = kind(request.POST if request.method == "POST" else None), ""
    if form.is_valid() and keys.count() >= MOST_KEYS:
        form.add_error(None, f"You have {MOST_KEYS} already. Revoke one first.")
    if form.is_valid():
        form.instance.member = request.user
        form, secret = kind(), form.instance.issue()
    context = {"form": form, "secret": secret, "keys": keys}
    if secret and kind is InvitationForm:
        context["link"] = absolute_url(reverse("invited", args=[secret]), request)
    return render(request, template, context)
