from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.http import MemberRequest, Request, members_only, page, render_page
from catalog.models import Film
from recommender.cards import Programme, Row
from recommender.pages.why import why

SIMILAR_FILMS = 12


@page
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


@page
@members_only
def why_this(request: MemberRequest, pk: int) -> HttpResponse:
    get_object_or_404(Film.objects.only("pk"), pk=pk)
    programme = Programme(request.user)
    (card,) = programme.cards("why this", [pk])
    context = {"card": card, "why": why(programme, pk) if card.pick else None}
    return render_page(request, "pages/why.html", context, "sheet")
