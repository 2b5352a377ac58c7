"""Makes two entries for the same film into one."""

from __future__ import annotations

from contextlib import suppress

from django.db import IntegrityError, transaction

from catalog import signals
from catalog.models import Duplicate, Edition, Film
from catalog.models.films import links_to_films
from catalog.text.titles import titles_besides
from catalog.text.words import distinct

REMEMBERED = ("title", "year", "imdb_id", "tmdb_id")
# Where the kept film lacks the first field of a group, it takes the whole group.
INHERITED = (
    *(("year",), ("genres",), ("directors",), ("cast",), ("runtime",), ("languages",)),
    *(("imdb_id",), ("tmdb_id",), ("wikidata_id",), ("listed_poster",), ("wikipedia_poster",)),
    *(("overview", "overview_source"), ("poster", "poster_source")),
)


class MergeError(Exception):
    pass


@transaction.atomic
def merge_films(*, duplicate_id: int, kept_id: int) -> Film:
    """Move everything that refers to the duplicate over to the kept film, then delete it."""
    Edition.lock()
    if duplicate_id == kept_id:
        raise MergeError("A film cannot be merged with itself.")
    films = Film.objects.select_for_update().in_bulk([duplicate_id, kept_id])
    if missing := {duplicate_id, kept_id} - films.keys():
        raise MergeError(f"There is no film {min(missing)}.")
    duplicate, kept = films[duplicate_id], films[kept_id]
    signals.merging_films.send(Film, duplicate_id=duplicate_id, kept_id=kept_id)
    _move_references(duplicate, kept)
    if duplicate.imdb_id and not kept.imdb_id:
        # With that id it will pair with the duplicate's entry, and its own must still be known.
        _remember(kept, kept)
    if kept.community_id is None:
        kept.community_id, duplicate.community_id = duplicate.community_id, None
    _remember(duplicate, kept, community_id=duplicate.community_id, former_id=duplicate.pk)
    _inherit(duplicate, kept)
    duplicate.delete()
    kept.save()
    return kept


def successor(film_id: int) -> int | None:
    """The id of the film that this one was merged into, if it was."""
    return Duplicate.objects.filter(former_id=film_id).values_list("film_id", flat=True).first()


def _remember(film: Film, kept: Film, **numbers: int | None) -> None:
    as_imported = vars(film) | film.edits
    identity = {name: as_imported[name] for name in REMEMBERED}
    Duplicate.objects.create(film=kept, **numbers, **identity)


def _move_references(duplicate: Film, kept: Film) -> None:
    """A row whose twin the kept film has already stays behind, to go with the duplicate."""
    for link in links_to_films():
        rows = link.model._base_manager.filter(**{link.name: duplicate})
        with suppress(IntegrityError), transaction.atomic():
            rows.update(**{link.name: kept})
        for pk in list(rows.values_list("pk", flat=True)):  # any are left only after a collision
            with suppress(IntegrityError), transaction.atomic():
                rows.filter(pk=pk).update(**{link.name: kept})


def _inherit(duplicate: Film, kept: Film) -> None:
    for group in INHERITED:
        first = group[0]
        if getattr(duplicate, first) and not getattr(kept, first) and first not in kept.edits:
            for name in group:
                if name in duplicate.edits:
                    kept.edits[name] = getattr(kept, name)
                setattr(kept, name, getattr(duplicate, name))
    known = [*kept.other_titles, duplicate.title, *duplicate.other_titles]
    kept.other_titles = titles_besides(kept.title, known)
    kept.tags = distinct([*kept.tags, *duplicate.tags])
    stars = sum(film.rating_count * (film.rating_mean or 0) for film in (kept, duplicate))
    kept.rating_count += duplicate.rating_count
    kept.rating_mean = round(stars / kept.rating_count, 4) if kept.rating_count else None
