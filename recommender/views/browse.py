from http import HTTPStatus

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseLocation

from accounts.http import Request, render_page, wants_fragment
from recommender.cards import Programme
from recommender.pages.filters import Filters
from recommender.pages.scroll import LostScrollError, page_of


@require_safe
def browse(request: Request) -> HttpResponse:
    programme = Programme(request.user)
    filters = Filters(request.GET, programme.shelf)
    if not filters.is_valid():
        context = {"filters": filters}
        return render_page(request, "pages/browse.html", context, status=HTTPStatus.BAD_REQUEST)
    try:
        number = int(request.GET.get("page", "1"))
    except ValueError as error:
        raise BadRequest("The page must be a number.") from error

    try:
        shown = page_of(
            owner=f"{request.user.pk}:{filters.cleaned_data}",
            scroll=request.GET.get("scroll"),
            number=number,
            best=lambda count, past: programme.advice.top(
                count, among=filters.among(), exclude=past
            ),
        )
    except LostScrollError:
        return _start_again(request)
    cards = programme.cards("browse", shown.film_ids)
    page_context = {"filters": filters, "page": shown, "cards": cards}
    return render_page(request, "pages/browse.html", page_context, "results", "more")


def _start_again(request: Request) -> HttpResponse:
    query = request.GET.copy()
    for name in ("scroll", "page"):
        query.pop(name, None)
    messages.info(request, "That list had expired, so here is a fresh one.")
    url = f"{request.path}?{query.urlencode()}"
    return HttpResponseLocation(url) if wants_fragment(request) else HttpResponseRedirect(url)
