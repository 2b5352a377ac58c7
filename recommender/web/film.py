from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from accounts.guest import needs_a_taste
from accounts.http import Request, render_page
from catalog.models import Film
from recommender.serving.cards import CardList, fill_lists
from recommender.serving.personaliser import Personaliser
from recommender.web.own_lists import liked_films
from recommender.web.why import why

SIMILAR_FILMS = 12


@require_safe
def film(request: Request, pk: int) -> HttpResponse:
    film = get_object_or_404(Film, pk=pk)
    personaliser = Personaliser.of(request)
    itself = CardList("film page", [pk])
    similar = CardList("similar films", personaliser.similar([pk], SIMILAR_FILMS))
    fill_lists(personaliser, [itself, similar])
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


@require_safe
@needs_a_taste
def why_this(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(Film.objects.only("pk"), pk=pk)
    personaliser = Personaliser.of(request)
    (row,) = fill_lists(
        personaliser, [CardList("why this", [pk], anchor_id=_anchor_id(request, personaliser))]
    )
    (card,) = row.cards
    context = {"card": card, "why": why(personaliser, card), "anchor": row.anchor}
    return render_page(request, "pages/why.html", context, "sheet")


def _anchor_id(request: Request, personaliser: Personaliser) -> int | None:
    """The film that headed the card's row, as long as the viewer likes it."""
    try:
        asked = int(request.GET.get("like", ""))
    except ValueError:
        return None
    return asked if asked in liked_films(personaliser) else None
