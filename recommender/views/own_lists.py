from django.core.exceptions import BadRequest
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_safe

from accounts.http import MemberRequest, members_only, render_page
from recommender.cards import Programme
from recommender.pages.own_lists import HISTORY, WATCHLIST, Stretch, stretch_of


@require_safe
@members_only
def watchlist(request: MemberRequest) -> HttpResponse:
    stretch = _stretch(request, WATCHLIST)
    cards = Programme(request.user).cards("watchlist", stretch.film_ids)
    return render_page(
        request, "pages/watchlist.html", {"stretch": stretch, "cards": cards}, "more"
    )


@require_safe
@members_only
def history(request: MemberRequest) -> HttpResponse:
    show = request.GET.get("show", "")
    if show not in HISTORY:
        raise Http404
    stretch = _stretch(request, HISTORY[show].condition)
    cards = Programme(request.user).plain_cards(stretch.film_ids).values()
    context = {"stretch": stretch, "cards": cards, "tabs": HISTORY, "show": show}
    return render_page(request, "pages/history.html", context, "more")


def _stretch(request: MemberRequest, condition: Q) -> Stretch:
    try:
        return stretch_of(request.user, condition, request.GET.get("after", ""))
    except ValueError as error:
        raise BadRequest("That is not a place in the list.") from error
