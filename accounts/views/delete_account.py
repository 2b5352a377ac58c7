"""The page on which a member deletes their account."""

from typing import Any

from allauth.account.adapter import get_adapter
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from accounts.http import MemberRequest, members_only
from accounts.models import Member


class DeletionForm(forms.Form):
    """Asks for the password or, of a member who signs in elsewhere and has none, their name."""

    def __init__(self, request: MemberRequest, *args: Any) -> None:
        super().__init__(*args)
        self.request = request
        self.fields["proof"] = (
            forms.CharField(label="Your password", strip=False, widget=forms.PasswordInput)
            if request.user.has_usable_password()
            else forms.CharField(label="Type your username")
        )

    def clean_proof(self) -> None:
        member, proof = self.request.user, self.cleaned_data["proof"]
        if not member.has_usable_password():
            if proof != member.username:
                raise forms.ValidationError("That is not your username.")
        # Through the adapter, so that guesses are throttled as they are at login.
        elif not get_adapter().reauthenticate(member, proof):
            raise forms.ValidationError("That is not your password.")


@require_http_methods(["GET", "HEAD", "POST"])
@members_only
def delete(request: MemberRequest) -> HttpResponse:
    member = request.user
    form = DeletionForm(request, request.POST if request.method == "POST" else None)
    # Checking the password is slow, so it is done before the database is locked.
    is_proven = form.is_valid()
    with transaction.atomic():
        last_admin = Member.objects.are_last_admins([member])
        if deleted := is_proven and not last_admin:
            member.delete()
    if deleted:
        logout(request)
        messages.success(request, "Your account is deleted.")
        return redirect("home")
    return render(request, "account/delete.html", {"form": form, "last_admin": last_admin})
