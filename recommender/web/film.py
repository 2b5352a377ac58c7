from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from accounts.guest import needs_a_taste
from accounts.http import Request, render_page
from catalog.models import Film
from recommender.serving.cards import Programme, Row
from recommender.web.own_lists import liked_films
from recommender.web.why import why

SIMILAR_FILMS = 12


@require_safe
def film(request: Request, pk: int) -> HttpResponse:
    film = get_object_or_404(Film, pk=pk)
    programme = Programme.of(request)
    itself = Row("film page", [pk])
    similar = Row("similar films", programme.similar([pk], SIMILAR_FILMS))
    programme.fill([itself, similar])
    (card,) = itself.cards
    particulars = [film.year, film.runtime and f"{film.runtime} min", ", ".join(film.languages)]
    context = {
        "film": film,
        "particulars": list(filter(None, particulars)),
        "card": card,
        "why": why(programme, card),
        "cards": similar.cards,
    }
    return render(request, "pages/film.html", context)


@require_safe
@needs_a_taste
def why_this(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(Film.objects.only("pk"), pk=pk)
    programme = Programme.of(request)
    (row,) = programme.fill([Row("why this", [pk], anchor_id=_anchor_id(request, programme))])
    (card,) = row.cards
    context = {"card": card, "why": why(programme, card), "anchor": row.anchor}
    return render_page(request, "pages/why.html", context, "sheet")


def _anchor_id(request: Request, programme: Programme) -> int | None:
    """The film that headed the card's row, as long as the viewer likes it."""
    try:
        asked = int(request.GET.get("like", ""))
    except ValueError:
        return None
    return asked if asked in liked_films(programme) else None
