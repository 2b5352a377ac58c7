"""The browse page: every film that passes the filters, the best first.

The ranking changes with every tap, so an offset would skip or repeat films. A scroll remembers the
pages that it has shown instead, and fills the next one with the best of the rest.
"""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus

from django.contrib import messages
from django.core.cache import cache
from django.core.exceptions import BadRequest
from django.http import HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseLocation, replace_url

from accounts.http import Request, render_page, wants_fragment
from recommender.serving.cards import explained_cards
from recommender.serving.personaliser import Personaliser
from recommender.web.filters import Filters

PAGE_LENGTH = 24
SCROLL_SECONDS = 12 * 60 * 60


class ScrollLost(Exception):
    """The scroll has expired, is someone else's, or has not come as far as that page."""


@dataclass(frozen=True)
class Page:
    scroll: str
    number: int
    film_ids: list[int]
    has_more: bool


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
        shown = _page_of(
            owner=f"{request.user.pk}:{personaliser.banned_genres}:{filters.address()}",
            scroll=request.GET.get("scroll"),
            number=number,
            best=filters.best,
        )
    except ScrollLost:
        messages.info(request, "That list had expired, so here is a fresh one.")
        return _go(request, filters.address())
    cards = explained_cards(personaliser, "browse", shown.film_ids)
    context = {"filters": filters, "page": shown, "cards": cards}
    response = render_page(request, "pages/browse.html", context, "results", "more")
    if request.htmx.target == "results":
        replace_url(response, filters.address())
    return response


def _page_of(
    *, owner: str, scroll: str | None, number: int, best: Callable[[int, list[int]], list[int]]
) -> Page:
    """`best(count, shown)` ranks the films not yet shown. Without a scroll, a new one starts."""
    scroll = scroll or secrets.token_urlsafe(6)
    key = "scroll:" + hashlib.sha256(f"{owner}:{scroll}".encode()).hexdigest()
    pages: list[Page] = cache.get(key, [])
    if not 1 <= number <= len(pages) + 1:
        raise ScrollLost
    if number > len(pages):
        ranked = best(PAGE_LENGTH + 1, [film_id for page in pages for film_id in page.film_ids])
        pages.append(Page(scroll, number, ranked[:PAGE_LENGTH], len(ranked) > PAGE_LENGTH))
        cache.set(key, pages, SCROLL_SECONDS)
    return pages[number - 1]


def _go(request: Request, url: str) -> HttpResponse:
    return HttpResponseLocation(url) if wants_fragment(request) else HttpResponseRedirect(url)
