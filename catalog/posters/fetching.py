"""Fetches the posters that are waiting."""

import logging

from catalog.models import OWN_POSTER, Film, Sources
from catalog.posters import images
from catalog.posters.addresses import waiting
from catalog.posters.stored import store
from catalog.services.http import FetchError, UnavailableError
from catalog.services.wikimedia.client import Client
from jobs.progress import Progress

logger = logging.getLogger(__name__)

MOST_OUTAGES = 3  # in a row, after which it is the host and not the poster that is at fault


def fetch_posters(client: Client, sources: Sources, progress: Progress, limit: int | None) -> str:
    rows = list(waiting(sources).values_list("pk", "address")[:limit])  # type: ignore[misc]
    stored = 0
    outages: dict[int, UnavailableError] = {}
    for done, (pk, address) in enumerate(rows):
        progress("Fetching posters", done / len(rows))
        film = Film.objects.filter(pk=pk).exclude(poster_source=OWN_POSTER)
        try:
            name = store(images.shaped(client.file(address, images.LARGEST_FILE)))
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
