"""Taps and their undoing. htmx gets back the controls that changed; a plain form, a redirect."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts import guest, opinions
from accounts.feedback import CRITERIA, HALF_STARS, Fields, Tap
from accounts.http import MemberRequest, Request, came_from, members_only, wants_fragment
from accounts.models import Member
from catalog.merging import successor
from catalog.models import Film
from recommender.serving.cards import CARD_COLUMNS, Card
from recommender.serving.explanation_log import record_outcome
from recommender.serving.personaliser import Personaliser
from recommender.web.controls import confirmation
from recommender.web.own_lists import liked_films

# The partials of parts/controls.html that a form can be drawn as.
LAYOUTS = ("card", "full", "scored", "tile", "mute")
GUEST_LAYOUTS = ("card", "tile")

# What each button stands for, by its name and value.
BUTTONS: dict[tuple[str, str], Tap | Fields] = {
    **{("tap", tap): tap for tap in Tap},
    **{("stars", f"{stars:g}"): {"stars": stars} for stars in HALF_STARS},
    **{
        ("score", f"{criterion} {stars or 0:g}"): {criterion: stars}
        for criterion in CRITERIA
        for stars in (None, *HALF_STARS)
    },
}


@require_POST
@members_only
def tap(request: MemberRequest, pk: int) -> HttpResponse:
    card, layout, tapped = _card(pk), _layout(request), _tapped(request)
    change = opinions.change(request.user, card.id, tapped)
    log_change(request.user, card.id, change, request.POST.get("run", ""))
    card.feedback = change.after
    undo = f"{pk} {layout} {change.edit_id}" if change.edit_id else ""
    return _answer(request, card, layout, confirmation(tapped, change, card.title), undo)


@require_POST
def guest_tap(request: Request, pk: int) -> HttpResponse:
    """Apart from `tap`, so that a member whose login has expired is told so."""
    if request.user.is_authenticated:
        return tap(request, pk=pk)
    card, layout, tapped = _card(pk), _layout(request), _tapped(request)
    if not isinstance(tapped, Tap) or tapped not in guest.TAPS or layout not in GUEST_LAYOUTS:
        raise BadRequest("Guests can only like and dislike.")
    try:
        change = guest.change(request=request, film_id=card.id, tap=tapped)
    except guest.TooManyTaps as error:
        return _answer(request, card, layout, str(error), level="error")
    card.feedback = change.after
    return _answer(request, card, layout, confirmation(tapped, change, card.title))


@require_POST
@members_only
def undo(request: MemberRequest, pk: int) -> HttpResponse:
    card, layout = _card(pk), _layout(request)
    try:
        edit_id = int(request.POST.get("token", ""))
    except ValueError as error:
        raise BadRequest("That can no longer be undone.") from error
    change = opinions.undo(request.user, card.id, edit_id)
    log_change(request.user, card.id, change)
    card.feedback = change.after
    unchanged = f"Nothing to undo: {card.title} has changed since."
    return _answer(request, card, layout, unchanged if change.after == change.before else "Undone.")


def log_change(member: Member, film_id: int, change: opinions.Change, run: str = "") -> None:
    """Tells the explanation log, for the pages and the API alike."""
    if change.after != change.before:
        record_outcome(member, film_id, change.after, run)


def _card(pk: int) -> Card:
    """The film or, since the page may be older than a merge, the one that was kept."""
    if values := Film.objects.filter(pk=pk).values_list(*CARD_COLUMNS).first():
        return Card(*values)
    if kept_id := successor(pk):
        return _card(kept_id)
    raise Http404


def _tapped(request: Request) -> Tap | Fields:
    sent = [
        (name, value) for name, value in request.POST.items() if name in ("tap", "stars", "score")
    ]
    if len(sent) != 1 or sent[0] not in BUTTONS:
        raise BadRequest("Send one tap, one number of stars or one score.")
    return BUTTONS[sent[0]]


def _layout(request: Request) -> str:
    layout = request.POST.get("layout", "card")
    if layout not in LAYOUTS:
        raise BadRequest("Unknown layout.")
    return layout


def _answer(
    request: Request,
    card: Card,
    layout: str,
    note: str,
    undo: str = "",
    level: str = "success",
) -> HttpResponse:
    if not wants_fragment(request):
        messages.add_message(request, messages.DEFAULT_LEVELS[level.upper()], note, extra_tags=undo)
        return HttpResponseRedirect(f"{came_from(request)}#film-{card.id}")
    context = {
        "card": card,
        "layout": layout,
        "controls": f"parts/controls.html#{layout}",
        "is_scoring": "score" in request.POST,
        "note": note,
        "undo": undo,
        "level": level,
        "liked": len(liked_films(Personaliser.of(request))) if layout == "tile" else None,
    }
    return render(request, "parts/tapped.html", context)
