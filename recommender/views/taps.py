"""Taps and their undoing. htmx gets back the controls that changed; a plain form, a redirect."""

from django import forms
from django.contrib import messages
from django.core import signing
from django.core.exceptions import BadRequest
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts import opinions
from accounts.http import MemberRequest, came_from, members_only, wants_fragment
from accounts.stance import HALF_STARS, Stance, Tap
from catalog.models import Film
from recommender.cards import CARD_COLUMNS, Card
from recommender.explanation_log import record_outcome
from recommender.pages.controls import confirmation, outcome
from recommender.pages.own_lists import liked_films

# The partials of parts/controls.html that a form can be drawn as.
LAYOUTS = ("card", "full", "tile", "mute")


class TapForm(forms.Form):
    tap = forms.TypedChoiceField(
        choices=[(tap, tap) for tap in Tap], coerce=Tap, empty_value=None, required=False
    )
    stars = forms.TypedChoiceField(
        choices=[(f"{stars:g}", stars) for stars in HALF_STARS],
        coerce=float,
        empty_value=None,
        required=False,
    )

    def clean(self) -> None:
        if sum(value is not None for value in self.cleaned_data.values()) != 1:
            raise forms.ValidationError("Send either a tap or stars.")

    def apply(self, stance: Stance) -> Stance:
        tap = self.cleaned_data["tap"]
        return stance.after(tap) if tap else stance.with_stars(self.cleaned_data["stars"])


@require_POST
@members_only
def tap(request: MemberRequest, pk: int) -> HttpResponse:
    card, layout, form = _card(pk), _layout(request), TapForm(request.POST)
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    tapped = form.cleaned_data["tap"]
    change = opinions.change(member=request.user, film_id=pk, how=form.apply)
    record_outcome(request.user, pk, outcome(tapped, change))
    card.stance = change.after
    # A repeated tap changes nothing, and has nothing to undo.
    undo_token = change.undo_token if change.after != change.before else ""
    return _answer(request, card, layout, confirmation(tapped, change, card.title), undo_token)


@require_POST
@members_only
def undo(request: MemberRequest, pk: int) -> HttpResponse:
    card, layout, token = _card(pk), _layout(request), request.POST.get("token", "")
    try:
        card.stance = opinions.undo(member=request.user, film_id=pk, token=token)
    except signing.BadSignature as error:
        raise BadRequest("That can no longer be undone.") from error
    record_outcome(request.user, pk, "undo")
    return _answer(request, card, layout, "Undone.")


def _card(pk: int) -> Card:
    if values := Film.objects.filter(pk=pk).values_list(*CARD_COLUMNS).first():
        return Card(*values)
    raise Http404


def _layout(request: MemberRequest) -> str:
    layout = request.POST.get("layout", "card")
    if layout not in LAYOUTS:
        raise BadRequest("Unknown layout.")
    return layout


def _answer(
    request: MemberRequest, card: Card, layout: str, note: str, undo_token: str = ""
) -> HttpResponse:
    undo = f"{card.id} {layout} {undo_token}" if undo_token else ""
    if not wants_fragment(request):
        messages.success(request, note, extra_tags=undo)
        return HttpResponseRedirect(f"{came_from(request)}#film-{card.id}")
    context = {
        "card": card,
        "controls": f"parts/controls.html#{layout}",
        "note": note,
        "undo": undo,
        "liked": liked_films(request.user).count() if layout == "tile" else None,
    }
    return render(request, "parts/tapped.html", context)
