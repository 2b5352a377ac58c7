"""A member's watchlist and history, paged by position so that taps cause no repeats or gaps."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from accounts.models import Member
from accounts.stance import CRITERIA, DISLIKED_UP_TO, LIKED_FROM
from recommender.cards import Programme

PAGE_LENGTH = 24


class Tab(NamedTuple):
    label: str
    condition: Q


WATCHED = ~Q(thumb=0) | Q(stars__isnull=False) | Q(seen=True)
LIKED = Q(thumb=1) | Q(stars__gte=LIKED_FROM)
WATCHLIST = Q(watchlist=True)
_UNSCORED = Q(**{f"{criterion}__isnull": True for criterion in CRITERIA})
HISTORY = {
    "": Tab("Everything", WATCHED | ~_UNSCORED | Q(dismissed=True) | Q(muted=True)),
    "liked": Tab("Liked", LIKED),
    "disliked": Tab("Disliked", Q(thumb=-1) | Q(stars__lte=DISLIKED_UP_TO)),
    "starred": Tab("With stars", Q(stars__isnull=False)),
    "seen": Tab("Seen", Q(seen=True)),
    "dismissed": Tab("Not interested", Q(dismissed=True)),
    "muted": Tab("Not used for picks", Q(muted=True)),
}


@dataclass(frozen=True)
class Stretch:
    film_ids: list[int]
    total: int
    next_cursor: str | None


def stretch_of(member: Member, condition: Q, cursor: str) -> Stretch:
    """The films after the cursor, latest first. Raises ValueError for a malformed cursor."""
    opinions = rest = member.opinions.filter(condition).order_by("-updated_at", "-pk")
    if cursor:
        moment, last = cursor.split("_")
        when = datetime.fromisoformat(moment)
        rest = opinions.filter(Q(updated_at__lt=when) | Q(updated_at=when, pk__lt=int(last)))
    rows = list(rest.values_list("film_id", "updated_at", "pk")[: PAGE_LENGTH + 1])
    next_cursor = None
    if len(rows) > PAGE_LENGTH:
        _, updated_at, pk = rows[PAGE_LENGTH - 1]
        next_cursor = f"{updated_at.isoformat()}_{pk}"
    return Stretch([row[0] for row in rows[:PAGE_LENGTH]], opinions.count(), next_cursor)


def liked_films(programme: Programme) -> list[int]:
    if programme.member is None:
        return [film_id for film_id, (thumb, _) in programme.thumbs.items() if thumb > 0]
    return list(programme.member.opinions.filter(LIKED).values_list("film_id", flat=True))
