"""Makes two entries for the same film into one."""

from typing import Any

from django.db import IntegrityError, transaction

from catalog import signals
from catalog.models import IDENTIFYING, OWN_POSTER, CommunitySet, Duplicate, Edition, Film
from catalog.models.films import links_to_films
from catalog.text.titles import titles_besides
from catalog.text.words import distinct

REMEMBERED = ("title", "year", "imdb_id", "tmdb_id")
# The kept film takes a whole group where it lacks the first field, or where an admin has set only
# the duplicate's.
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
        raise MergeError(no_such_film(min(missing)))
    duplicate, kept = films[duplicate_id], films[kept_id]
    vars(kept).update(_joint_ratings(duplicate, kept))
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
    signals.send_on_commit(signals.catalogue_grew)
    return kept


def successor(film_id: int) -> int | None:
    """The id of the film that this one was merged into, if it was."""
    return Duplicate.objects.filter(former_id=film_id).values_list("film_id", flat=True).first()


def no_such_film(film_id: int) -> str:
    kept_id = successor(film_id)
    return f"There is no film {film_id}{f': it was merged into film {kept_id}' if kept_id else ''}."


def _remember(film: Film, kept: Film, **numbers: int | None) -> None:
    as_imported = vars(film) | film.edits
    identity = {name: as_imported[name] for name in REMEMBERED}
    Duplicate.objects.create(film=kept, **numbers, **identity)


def _move_references(duplicate: Film, kept: Film) -> None:
    """Rows that would collide are their own app's to settle. None is deleted here."""
    for link in links_to_films():
        try:
            link.model._base_manager.filter(**{link.name: duplicate}).update(**{link.name: kept})
        except IntegrityError:
            raise MergeError(
                f"Their entries in “{link.model._meta.verbose_name_plural}” could not be combined. "
                "Nothing was changed; try again."
            ) from None


def _inherit(duplicate: Film, kept: Film) -> None:
    for group in INHERITED:
        first = group[0]
        is_lacking = getattr(duplicate, first) and not getattr(kept, first)
        outranks = _is_admins(duplicate, first) and first not in IDENTIFYING
        if (is_lacking or (outranks and getattr(duplicate, first))) and not _is_admins(kept, first):
            for name in group:
                _keep_edit(duplicate, kept, name)
                setattr(kept, name, getattr(duplicate, name))
    for name in ("other_titles", "tags"):
        _keep_edit(duplicate, kept, name)
    known = [*kept.other_titles, duplicate.title, *duplicate.other_titles]
    kept.other_titles = titles_besides(kept.title, known)
    kept.tags = distinct([*kept.tags, *duplicate.tags])


def _is_admins(film: Film, name: str) -> bool:
    return name in film.edits or (name == "poster" and film.poster_source == OWN_POSTER)


def _keep_edit(duplicate: Film, kept: Film, name: str) -> None:
    if name in duplicate.edits:
        kept.edits.setdefault(name, getattr(kept, name))


def _joint_ratings(duplicate: Film, kept: Film) -> dict[str, Any]:
    """Only the stored ratings can tell who rated both, and so counts once."""
    if not (duplicate.rating_count and kept.rating_count and (current := CommunitySet.current())):
        rated = duplicate if duplicate.rating_count else kept
        return {"rating_count": rated.rating_count, "rating_mean": rated.rating_mean}
    from catalog.community import joint_summary  # here, to spare web processes pandas

    earlier = Duplicate.objects.filter(film__in=[duplicate, kept]).values_list("community_id")
    movie_ids = [kept.community_id, duplicate.community_id, *(each for (each,) in earlier)]
    return joint_summary(current, [each for each in movie_ids if each is not None])
