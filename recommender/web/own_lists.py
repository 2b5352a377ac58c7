"""A member's own lists: the watchlist, and the history with its tabs."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from django.core.exceptions import BadRequest
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.views.decorators.http import require_safe

from accounts.http import MemberRequest, members_only, render_page
from accounts.models import Member
from accounts.models.opinions import WATCHED
from recommender.engine.data import scale
from recommender.serving.cards import explained_cards, plain_cards
from recommender.serving.personaliser import Personaliser

PAGE_LENGTH = 24


class Tab(NamedTuple):
    label: str
    condition: Q


LIKED = Q(thumb=1) | Q(stars__gte=scale.LIKED)
DISLIKED = Q(thumb=-1) | Q(stars__lte=scale.DUD)
WATCHLIST = Q(watchlist=True)
HISTORY = {
    "": Tab("Everything", WATCHED | Q(dismissed=True) | Q(muted=True)),
    "liked": Tab("Liked", LIKED),
    "disliked": Tab("Disliked", DISLIKED),
    "starred": Tab("With stars", Q(stars__isnull=False)),
    "seen": Tab("Seen", Q(seen=True)),
    "dismissed": Tab("Not interested", Q(dismissed=True)),
    "muted": Tab("Not used for picks", Q(muted=True)),
}


@dataclass(frozen=True)
class ListPage:
    film_ids: list[int]
    total: int
    next_cursor: str | None


def page_of(member: Member, condition: Q, cursor: str) -> ListPage:
    """The films after the cursor, latest first. A malformed cursor raises an error."""
    opinions = rest = member.opinions.filter(condition).order_by("-updated_at", "-pk")
    if cursor:
        moment, last = cursor.split("_")
        when = datetime.fromisoformat(moment).astimezone(UTC)
        rest = opinions.filter(Q(updated_at__lt=when) | Q(updated_at=when, pk__lt=int(last)))
    rows = list(rest.values_list("film_id", "updated_at", "pk")[: PAGE_LENGTH + 1])
    next_cursor = None
    if len(rows) > PAGE_LENGTH:
        _, updated_at, pk = rows[PAGE_LENGTH - 1]
        next_cursor = f"{updated_at.isoformat()}_{pk}"
    return ListPage([row[0] for row in rows[:PAGE_LENGTH]], opinions.count(), next_cursor)


def liked_films(personaliser: Personaliser) -> list[int]:
    if personaliser.member is None:
        return [film_id for film_id, (thumb, _) in personaliser.thumbs.items() if thumb > 0]
    return list(personaliser.member.opinions.filter(LIKED).values_list("film_id", flat=True))


@require_safe
@members_only
def watchlist(request: MemberRequest) -> HttpResponse:
    page = _page(request, WATCHLIST)
    cards = explained_cards(Personaliser(request.user), "watchlist", page.film_ids)
    return render_page(request, "pages/watchlist.html", {"page": page, "cards": cards}, "more")


@require_safe
@members_only
def history(request: MemberRequest) -> HttpResponse:
    show = request.GET.get("show", "")
    if show not in HISTORY:
        raise Http404
    page = _page(request, HISTORY[show].condition)
    cards = plain_cards(Personaliser(request.user), page.film_ids).values()
    context = {"page": page, "cards": cards, "tabs": HISTORY, "show": show}
    return render_page(request, "pages/history.html", context, "more")


def _page(request: MemberRequest, condition: Q) -> ListPage:
    try:
        return page_of(request.user, condition, request.GET.get("after", ""))
    except (ValueError, OverflowError) as error:
        raise BadRequest("That is not a place in the list.") from error
