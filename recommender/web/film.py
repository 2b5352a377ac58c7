"""A film's own page, and the redirect that keeps a merged film's address working."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from accounts.http import Request
from catalog.merging import successor
from catalog.models import Film
from recommender.serving.cards import CardList, fill_lists
from recommender.serving.personaliser import Personaliser
from recommender.web.why import why

SIMILAR_FILMS = 12


@require_safe
def film(request: Request, pk: int) -> HttpResponse:
    film = get_object_or_404(Film, pk=pk)
    personaliser = Personaliser.of(request)
    itself = CardList("film page", [pk])
    similar = CardList("similar films", personaliser.similar([pk], SIMILAR_FILMS))
    fill_lists(personaliser, [itself, similar])
    if not itself.cards:
        raise Http404
    (card,) = itself.cards
    particulars = [film.year, film.runtime and f"{film.runtime} min", ", ".join(film.languages)]
    context = {
        "film": film,
        "particulars": list(filter(None, particulars)),
        "card": card,
        "why": why(personaliser, card),
        "cards": similar.cards,
    }
    return render(request, "pages/film.html", context)


def follows_merges(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a page whose address holds a film's `pk`. It costs nothing while the film exists."""

    @wraps(view)
    def following(request: Any, pk: int) -> HttpResponse:
        try:
            return view(request, pk=pk)
        except Http404:
            if kept_id := successor(pk):
                return redirect(request.resolver_match.view_name, kept_id, permanent=True)
            raise

    return following
