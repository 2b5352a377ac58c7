"""Taps and their undoing. htmx gets back the controls that changed; a plain form, a redirect."""

from django import forms
from django.contrib import messages
from django.core import signing
from django.core.exceptions import BadRequest
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts import guest, opinions
from accounts.feedback import CRITERIA, HALF_STARS, Feedback, Tap
from accounts.http import MemberRequest, Request, came_from, members_only, wants_fragment
from catalog.models import Film
from recommender.serving.cards import CARD_COLUMNS, Card
from recommender.serving.explanation_log import record_outcome
from recommender.serving.personaliser import Personaliser
from recommender.web.controls import Score, confirmation
from recommender.web.own_lists import liked_films

# The partials of parts/controls.html that a form can be drawn as.
LAYOUTS = ("card", "full", "scored", "tile", "mute")
GUEST_LAYOUTS = ("card", "tile")

STARS = {f"{stars:g}": Score(stars) for stars in HALF_STARS}
SCORES = {
    f"{criterion} {stars or 0:g}": Score(stars, criterion)
    for criterion in CRITERIA
    for stars in (None, *HALF_STARS)
}


class TapForm(forms.Form):
    tap = forms.TypedChoiceField(
        choices=[(tap, tap) for tap in Tap], coerce=Tap, empty_value=None, required=False
    )
    stars = forms.TypedChoiceField(
        choices=[(key, key) for key in STARS], coerce=STARS.get, empty_value=None, required=False
    )
    score = forms.TypedChoiceField(
        choices=[(key, key) for key in SCORES], coerce=SCORES.get, empty_value=None, required=False
    )

    def clean(self) -> None:
        if sum(value is not None for value in self.cleaned_data.values()) != 1:
            raise forms.ValidationError("Send one tap, one number of stars or one score.")

    @property
    def tapped(self) -> Tap | Score:
        return next(value for value in self.cleaned_data.values() if value is not None)

    def apply(self, feedback: Feedback) -> Feedback:
        match self.tapped:
            case Score(float(stars), ""):
                return feedback.with_stars(stars)
            case Score(stars, criterion):
                return feedback.with_score(criterion, stars)
            case tap:
                return feedback.after(Tap(tap))


@require_POST
@members_only
def tap(request: MemberRequest, pk: int) -> HttpResponse:
    card, layout, form = _card(pk), _layout(request), TapForm(request.POST)
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    tapped = form.tapped
    change = opinions.change(member=request.user, film_id=pk, how=form.apply)
    if change.after != change.before:
        record_outcome(request.user, pk, change.after)
    card.feedback = change.after
    # A repeated tap changes nothing, and has nothing to undo.
    undo_token = change.undo_token if change.after != change.before else ""
    return _answer(request, card, layout, confirmation(tapped, change, card.title), undo_token)


@require_POST
def guest_tap(request: Request, pk: int) -> HttpResponse:
    """Apart from `tap`, so that a member whose login has expired is told so."""
    if request.user.is_authenticated:
        return tap(request, pk=pk)
    card, layout, form = _card(pk), _layout(request), TapForm(request.POST)
    if not form.is_valid() or form.tapped not in guest.TAPS or layout not in GUEST_LAYOUTS:
        raise BadRequest("Guests can only like and dislike.")
    tapped = form.cleaned_data["tap"]
    try:
        change = guest.change(request=request, film_id=pk, tap=tapped)
    except guest.TooManyTaps as error:
        return _answer(request, card, layout, str(error), level="error")
    card.feedback = change.after
    return _answer(request, card, layout, confirmation(tapped, change, card.title))


@require_POST
@members_only
def undo(request: MemberRequest, pk: int) -> HttpResponse:
    card, layout, token = _card(pk), _layout(request), request.POST.get("token", "")
    try:
        card.feedback = opinions.undo(member=request.user, film_id=pk, token=token)
    except signing.BadSignature as error:
        raise BadRequest("That can no longer be undone.") from error
    record_outcome(request.user, pk, card.feedback)
    return _answer(request, card, layout, "Undone.")


def _card(pk: int) -> Card:
    if values := Film.objects.filter(pk=pk).values_list(*CARD_COLUMNS).first():
        return Card(*values)
    raise Http404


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
    undo_token: str = "",
    level: str = "success",
) -> HttpResponse:
    undo = f"{card.id} {layout} {undo_token}" if undo_token else ""
    if not wants_fragment(request):
        messages.add_message(request, messages.DEFAULT_LEVELS[level.upper()], note, extra_tags=undo)
        return HttpResponseRedirect(f"{came_from(request)}#film-{card.id}")
    context = {
        "card": card,
        "layout": layout,
        "controls": f"parts/controls.html#{layout}",
        "note": note,
        "undo": undo,
        "level": level,
        "liked": len(liked_films(Personaliser.of(request))) if layout == "tile" else None,
    }
    return render(request, "parts/tapped.html", context)
