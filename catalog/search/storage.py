"""Keeps search current: a large stored index, plus a small one for films changed since.

Imports and the worker build the large index. A viewer's request only ever builds the small one.
"""

import logging
import time
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from django.core.files.storage import default_storage
from django.db import transaction
from numpy.typing import NDArray

from catalog.models import Edition, Film
from catalog.search.index import FILM_FIELDS, Index
from catalog.search.keys import Keys
from catalog.search.postings import Postings
from catalog.snapshot import CatalogueSnapshot, catalogue_snapshot, keep_latest
from jobs import array_store
from jobs.progress import Progress, silent

logger = logging.getLogger(__name__)

MOST_UNINDEXED = 500  # changed films that a request will index; more wait for `refresh_index`
BATCH = 1000
STAGE = "Indexing for search"
RETRY_SECONDS = 30
EMPTY = Index.build([])

_retry_at: dict[str, float] = {}  # of the index that last failed to load


@dataclass(frozen=True, eq=False)
class Segment:
    index: Index
    rows: NDArray[np.int64]  # each indexed film's catalogue row; -1 if deleted or indexed anew


def segments(catalogue: CatalogueSnapshot) -> tuple[Segment, Segment]:
    return _segments(catalogue, _stored_index(catalogue.search_index))


@keep_latest
def _segments(catalogue: CatalogueSnapshot, stored: Index) -> tuple[Segment, Segment]:
    stale = _stale_rows(catalogue, stored)
    latest = stale[np.lexsort((-catalogue.rating_counts[stale], -catalogue.revisions[stale]))]
    ids = catalogue.ids[latest[:MOST_UNINDEXED]].tolist()
    recent = Index.build(Film.objects.filter(pk__in=ids).values(*FILM_FIELDS))
    rows = np.where(np.isin(stored.ids, recent.ids), -1, catalogue.rows(stored.ids))
    return Segment(stored, rows), Segment(recent, catalogue.rows(recent.ids))


def refresh_index(progress: Progress = silent) -> bool:
    """Rebuild the stored index if it is lost or out of date; say whether it was."""
    catalogue = catalogue_snapshot()
    # This process may still hold an index whose file the others can no longer open.
    name = catalogue.search_index
    stored = _stored_index(name if name and default_storage.exists(name) else "")
    if not len(_stale_rows(catalogue, stored)):
        return False
    # Always a new name, which is how other processes learn of a new index.
    name = array_store.save("search/", asdict(Index.build(_all_films(catalogue.ids, progress))))
    with transaction.atomic():
        edition = Edition.lock()
        outdated, edition.search_index = edition.search_index.name, name
        edition.save(update_fields=["search_index"])
        if outdated:
            transaction.on_commit(lambda: default_storage.delete(outdated), robust=True)
    progress(STAGE, 1)
    return True


def _all_films(ids: NDArray[np.int64], progress: Progress) -> Iterator[Mapping[str, Any]]:
    """Read in batches, so that no cursor is open when the progress is recorded.

    An open cursor pins SQLite to a snapshot, and once anyone else has written, every write from
    that snapshot fails at once with "database is locked".
    """
    for start in range(0, len(ids), BATCH):
        progress(STAGE, start / len(ids))
        first, last = ids[start : start + BATCH][[0, -1]].tolist()
        yield from Film.objects.filter(pk__range=(first, last)).order_by("pk").values(*FILM_FIELDS)


def _stale_rows(catalogue: CatalogueSnapshot, index: Index) -> NDArray[np.int64]:
    rows = catalogue.rows(index.ids)
    indexed = np.zeros(len(catalogue), dtype=np.int64)
    indexed[rows[rows >= 0]] = index.revisions[rows >= 0]
    return np.flatnonzero(indexed != catalogue.revisions)


def _stored_index(name: str) -> Index:
    if not name or time.monotonic() < _retry_at.get(name, 0):
        return EMPTY
    try:
        return _load(name)
    except Exception as error:  # Each storage has errors of its own, and search goes on without.
        logger.warning("The search index is unreadable, so search may miss films: %s", error)
        _retry_at.clear()
        _retry_at[name] = time.monotonic() + RETRY_SECONDS
        return EMPTY


@keep_latest
def _load(name: str) -> Index:
    stored = array_store.load_shared(name)
    for field in ("terms", "titles"):
        stored[field] = Postings(Keys(**stored[field].pop("keys")), **stored[field])
    return Index(**stored)
