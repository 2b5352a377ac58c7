from http import HTTPStatus

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseLocation, replace_url

from accounts.http import Request, render_page, wants_fragment
from recommender.serving.cards import explained_cards
from recommender.serving.personaliser import Personaliser
from recommender.web.filters import Filters
from recommender.web.scroll import LostScrollError, page_of


@require_safe
def browse(request: Request) -> HttpResponse:
    personaliser = Personaliser.of(request)
    filters = Filters(request.GET, personaliser)
    if not filters.is_valid():
        # htmx drops a fragment with an error status, and the viewer needs to read this one.
        status = HTTPStatus.OK if wants_fragment(request) else HTTPStatus.BAD_REQUEST
        return render_page(
            request, "pages/browse.html", {"filters": filters}, "results", status=status
        )
    if added := filters.cleaned_data["add"]:
        return _go(request, filters.address(liking=added))
    try:
        number = int(request.GET.get("page", "1"))
    except ValueError as error:
        raise BadRequest("The page must be a number.") from error

    try:
        shown = page_of(
            owner=f"{request.user.pk}:{personaliser.banned_genres}:{filters.address()}",
            scroll=request.GET.get("scroll"),
            number=number,
            best=filters.best,
        )
    except LostScrollError:
        messages.info(request, "That list had expired, so here is a fresh one.")
        return _go(request, filters.address())
    cards = explained_cards(personaliser, "browse", shown.film_ids)
    context = {"filters": filters, "page": shown, "cards": cards}
    response = render_page(request, "pages/browse.html", context, "results", "more")
    if request.htmx.target == "results":
        replace_url(response, filters.address())
    return response


def _go(request: Request, url: str) -> HttpResponse:
    return HttpResponseLocation(url) if wants_fragment(request) else HttpResponseRedirect(url)
