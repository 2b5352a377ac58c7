from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from accounts.http import MemberRequest, Request, members_only, render_page
from catalog.models import Film
from recommender.cards import Programme, Row
from recommender.pages.own_lists import liked_films
from recommender.pages.why import why

SIMILAR_FILMS = 12


@require_safe
def film(request: Request, pk: int) -> HttpResponse:
    film = get_object_or_404(Film, pk=pk)
    programme = Programme(request.user)
    itself = Row("film page", [pk])
    alike = programme.advice.similar([pk], SIMILAR_FILMS, among=programme.shelf.ids)
    similar = Row("similar films", alike)
    programme.fill([itself, similar])
    (card,) = itself.cards
    reasons = why(programme, pk) if card.pick else None
    context = {"film": film, "card": card, "why": reasons, "cards": similar.cards}
    return render(request, "pages/film.html", context)


@require_safe
@members_only
def why_this(request: MemberRequest, pk: int) -> HttpResponse:
    get_object_or_404(Film.objects.only("pk"), pk=pk)
    programme = Programme(request.user)
    (row,) = programme.fill([Row("why this", [pk], anchor_id=_anchor_id(request))])
    (card,) = row.cards
    reasons = why(programme, pk, row.anchor_id) if card.pick else None
    context = {"card": card, "why": reasons, "anchor": row.anchor}
    return render_page(request, "pages/why.html", context, "sheet")


def _anchor_id(request: MemberRequest) -> int | None:
    """The film that headed the card's row, as long as the member likes it."""
    try:
        asked = int(request.GET.get("like", ""))
    except ValueError:
        return None
    return asked if asked in liked_films(request.user) else None
