"""Trying the site without an account. A guest's likes and dislikes live in their session."""

from datetime import UTC, datetime
from functools import wraps
from typing import Any, NamedTuple

from django.contrib import messages
from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.utils import timezone

from accounts.feedback import Feedback, Tap
from accounts.http import Request, View, members_only
from accounts.models import Member, Opinion
from accounts.opinions import Change
from catalog.models import Film

TAPS = (Tap.LIKE, Tap.UNLIKE, Tap.DISLIKE, Tap.UNDISLIKE)
MOST_TAPS = 200
SESSION_KEY = "guest_taps"
JUST_KEPT = "guest_taps_kept"  # so that onboarding still treats the new member as new


class TooManyTaps(Exception):
    pass


class Thumb(NamedTuple):
    thumb: int
    seconds: float


def thumbs_of(session: SessionBase) -> dict[int, Thumb]:
    """By film id, the oldest first."""
    return {film_id: Thumb(*rest) for film_id, *rest in session.get(SESSION_KEY, [])}


def change(*, session: SessionBase, film_id: int, tap: Tap) -> Change:
    thumbs = thumbs_of(session)
    before = Feedback(thumb=thumbs.pop(film_id).thumb if film_id in thumbs else 0)
    after = before.after(tap)
    if after.thumb:
        thumbs[film_id] = Thumb(after.thumb, timezone.now().timestamp())
    if len(thumbs) > MOST_TAPS:
        raise TooManyTaps(f"Guests can tap {MOST_TAPS} films. Sign up to keep them and go on.")
    session[SESSION_KEY] = [[film_id, *thumb] for film_id, thumb in thumbs.items()]
    return Change(before, after, undo_token="")


def keep_taps(request: HttpRequest, user: Member, **kwargs: Any) -> None:
    """Runs on sign-up alone: whoever logs in on a shared screen may not be the one who tapped."""
    thumbs = thumbs_of(request.session)
    existing = set(Film.objects.filter(pk__in=thumbs).values_list("pk", flat=True))
    kept = Opinion.objects.bulk_create(
        Opinion(member=user, film_id=film_id, thumb=thumb, rated_at=datetime.fromtimestamp(at, UTC))
        for film_id, (thumb, at) in thumbs.items()
        if film_id in existing
    )
    request.session.pop(SESSION_KEY, None)
    if kept:
        request.session[JUST_KEPT] = True
        messages.success(request, f"We kept your {len(kept)} tap{pluralize(len(kept))}.")


def needs_a_taste(view: View) -> View:
    """Like `members_only`, but a guest who has tapped a film may come in too."""

    @wraps(view)
    def guarded(request: Request, **kwargs: Any) -> HttpResponse:
        return (view if thumbs_of(request.session) else members_only(view))(request, **kwargs)

    return guarded
