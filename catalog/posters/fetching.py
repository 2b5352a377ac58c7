"""Posters that are known by their address, in details.csv or on Wikipedia."""

from __future__ import annotations

import logging
from collections.abc import Iterable

from django.db.models import Case, F, Q, QuerySet, Value, When

from catalog.models import OWN_POSTER, Film, Sources
from catalog.progress import Progress
from catalog.web import FetchError, UnavailableError, origin
from catalog.wikimedia import client

logger = logging.getLogger(__name__)

WIKIPEDIA_LIMITS = (
    "Nearly all posters are under copyright. Wikipedia shows them under its own claim of fair "
    "use, which gives you no right to them. By choosing this you accept that whether your site "
    "may show them is for you to judge."
)
MOST_OUTAGES = 3  # in a row, after which it is the host and not the poster that is at fault


def poster_hosts(sources: Sources) -> list[str]:
    return [*sources.poster_hosts, *_wikipedias_hosts(sources)]


def waiting(sources: Sources) -> QuerySet[Film]:
    """Give films whose best allowed address, in `address`, has not been tried."""
    if not (hosts := poster_hosts(sources)):
        return Film.objects.none().annotate(address=Value(""))
    address = Case(
        When(_on(hosts, "listed_poster"), then=F("listed_poster")),
        When(_on(_wikipedias_hosts(sources), "wikipedia_poster"), then=F("wikipedia_poster")),
        default=F("poster_source"),
    )
    films = Film.objects.exclude(poster_source=OWN_POSTER).annotate(address=address)
    settled = Q(poster_source=F("address")) | Q(poster_tried=F("address"))
    return films.exclude(settled).order_by("-rating_count", "pk")


def withheld(sources: Sources) -> QuerySet[Film]:
    """Give films whose listed poster is on a host that is not allowed."""
    listed = Film.objects.filter(listed_poster__contains="://", poster="")
    return listed.exclude(_on(poster_hosts(sources), "listed_poster"))


def remove_wikipedias(sources: Sources) -> None:
    """Take the posters away again when an admin no longer accepts their limits."""
    if not sources.wikipedia_posters:
        theirs = Film.objects.filter(_on(client.IMAGE_HOSTS, "poster_source"))
        theirs.exclude(_on(sources.poster_hosts, "poster_source")).note(poster="", poster_source="")


def fetch_posters(
    polite: client.Client, sources: Sources, progress: Progress, limit: int | None
) -> str:
    from catalog.posters import images

    rows = list(waiting(sources).values_list("pk", "address")[:limit])  # type: ignore[misc]
    stored = 0
    outages: dict[int, UnavailableError] = {}
    for done, (pk, address) in enumerate(rows):
        progress("Fetching posters", done / len(rows))
        film = Film.objects.filter(pk=pk).exclude(poster_source=OWN_POSTER)
        try:
            name = images.store(images.shaped(polite.file(address, images.LARGEST_FILE)))
        except UnavailableError as error:
            outages[pk] = error
            if error.retry_after or len(outages) == MOST_OUTAGES:
                raise
        except (FetchError, images.BadImageError) as error:
            logger.warning("No poster from %s: %s", address, error)
            film.note(poster_tried=address)
        else:
            stored += film.note(poster=name, poster_source=address)
            # The connection works, so it is those posters that are at fault.
            for unlucky in outages:
                Film.objects.filter(pk=unlucky).note(poster_tried=dict(rows)[unlucky])
            outages.clear()
    progress("Fetching posters", 1)
    if outages:
        raise outages.popitem()[1]
    return f"Posters: fetched {stored:,} of {len(rows):,}."


def _wikipedias_hosts(sources: Sources) -> tuple[str, ...]:
    return client.IMAGE_HOSTS if sources.wikimedia and sources.wikipedia_posters else ()


def _on(hosts: Iterable[str], field: str) -> Q:
    """Never empty, since an empty condition would hold for every film."""
    starts = [(f"{field}__istartswith", f"{origin(host)}/") for host in hosts]
    return Q(*starts, ("pk__isnull", True), _connector=Q.OR)
