"""The search page, and the suggestions under a search box. `serving.search` finds the films."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.http import Request
from recommender.serving.cards import explained_cards, plain_cards
from recommender.serving.personaliser import Personaliser
from recommender.serving.search import LONGEST_QUERY, results, suggestions
from recommender.web.filters import Filters

SHOWN = 48


@require_safe
def search(request: Request) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    too_long = len(query) > LONGEST_QUERY
    personaliser = Personaliser.of(request)
    found = results(personaliser, query, SHOWN + 1) if query and not too_long else []
    context = {
        "query": query[:LONGEST_QUERY],
        "too_long": too_long,
        "longest": LONGEST_QUERY,
        "cards": explained_cards(personaliser, "search", found[:SHOWN]),
        "genres": [
            name for name in personaliser.catalogue.genres if name not in personaliser.banned_genres
        ],
        "cut_short": len(found) > SHOWN,
    }
    return render(request, "pages/search.html", context)


@require_safe
def suggest(request: Request) -> HttpResponse:
    """Options for a search box (`q`), or for the box among browse's filters (`add`)."""
    personaliser = Personaliser.of(request)
    adding = "add" in request.GET
    query = request.GET.get("add" if adding else "q", "").strip()[:LONGEST_QUERY]
    cards = plain_cards(personaliser, suggestions(personaliser, query)).values()
    filters = Filters(request.GET, personaliser) if adding else None
    options = [(card, filters.address(liking=card.id) if filters else card.url) for card in cards]
    context = {"options": options, "query": query, "adding": adding}
    return render(request, "parts/suggestions.html", context)
