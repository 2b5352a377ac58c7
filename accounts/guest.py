"""Trying the site without an account. A guest has likes and dislikes, and nothing else."""

from datetime import UTC, datetime, timedelta
from functools import wraps
from typing import Any, NamedTuple

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404
from django.template.defaultfilters import pluralize
from django.utils import timezone

from accounts.feedback import Feedback, Tap
from accounts.http import Request, View, members_only
from accounts.models import GuestTap, Member, Opinion
from accounts.models.keys import digest_of
from accounts.opinions import Change
from catalog.models import Film

TAPS = (Tap.LIKE, Tap.UNLIKE, Tap.DISLIKE, Tap.UNDISLIKE)
MOST_TAPS = 200
LIFETIME = timedelta(weeks=2)  # from the latest tap
JUST_KEPT = "guest_taps_kept"  # so that onboarding still treats the new member as new


class TooManyTaps(Exception):
    pass


class Thumb(NamedTuple):
    thumb: int
    seconds: float


def thumbs_of(request: HttpRequest) -> dict[int, Thumb]:
    """By film id, the oldest first."""
    rows = GuestTap.objects.filter(guest=_guest(request)).values_list("film", "thumb", "tapped_at")
    return {film_id: Thumb(thumb, at.timestamp()) for film_id, thumb, at in rows}


@transaction.atomic
def change(*, request: HttpRequest, film_id: int, tap: Tap) -> Change:
    # The lock keeps the film from being merged away under the tap.
    get_object_or_404(Film.objects.select_for_update(no_key=True).only("pk"), pk=film_id)
    guest, thumbs = _guest(request), thumbs_of(request)
    before = Feedback(thumb=thumbs.pop(film_id).thumb if film_id in thumbs else 0)
    after = before.after(tap)
    if after.thumb and len(thumbs) >= MOST_TAPS:
        raise TooManyTaps(f"Guests can tap {MOST_TAPS} films. Sign up to keep them and go on.")
    GuestTap.objects.filter(guest=guest, film=film_id).delete()
    if after.thumb:
        GuestTap.objects.create(guest=guest, film_id=film_id, thumb=after.thumb)
    return Change(before, after)


@transaction.atomic
def keep_taps(request: HttpRequest, user: Member, **kwargs: Any) -> None:
    """Runs on sign-up alone: whoever logs in on a shared screen may not be the one who tapped."""
    kept = Opinion.objects.bulk_create(
        Opinion(member=user, film_id=film_id, thumb=thumb, rated_at=datetime.fromtimestamp(at, UTC))
        for film_id, (thumb, at) in thumbs_of(request).items()
    )
    GuestTap.objects.filter(guest=_guest(request)).delete()
    if kept:
        request.session[JUST_KEPT] = True
        messages.success(request, f"We kept your {len(kept)} tap{pluralize(len(kept))}.")


def forget_absent_guests() -> None:
    recent = GuestTap.objects.filter(tapped_at__gte=timezone.now() - LIFETIME)
    GuestTap.objects.exclude(guest__in=recent.values("guest")).delete()


def needs_a_taste(view: View) -> View:
    """Like `members_only`, but a guest who has tapped a film may come in too."""

    @wraps(view)
    def guarded(request: Request, **kwargs: Any) -> HttpResponse:
        return (view if thumbs_of(request) else members_only(view))(request, **kwargs)

    return guarded


def _guest(request: HttpRequest) -> str:
    """A guest is known by their CSRF cookie, which is set before the first tap and ends at login.

    A session begins only with its first write, so taps that overlapped would each begin their own.
    """
    get_token(request)
    guest = digest_of(request.META["CSRF_COOKIE"])
    # Format version 1 stored a guest's taps in their session.
    if stored := {film_id: rest for film_id, *rest in request.session.pop("guest_taps", [])}:
        for film_id in Film.objects.filter(pk__in=stored).values_list("pk", flat=True):
            thumb, seconds = stored[film_id]
            at = datetime.fromtimestamp(seconds, UTC)
            GuestTap.objects.create(guest=guest, film_id=film_id, thumb=thumb, tapped_at=at)
    return guest
