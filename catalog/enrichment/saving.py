"""Writes what was found. It fills gaps only: a set's word and an admin's both stand."""

from collections.abc import Collection, Mapping

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from catalog import signals
from catalog.datasets import FilmRecord
from catalog.importing.pairing import pair_films, pairing_rows
from catalog.models import IDENTIFYING, Edition, Film
from catalog.services.wikimedia.films import Details
from catalog.signals import Wanted
from catalog.text.titles import titles_besides


@transaction.atomic
def save_answers(found: Mapping[int, Details], asked: Mapping[int, Wanted]) -> None:
    """A film that an admin has corrected since it was asked about waits to be asked again."""
    Edition.lock()
    rows = Film.objects.filter(pk__in=asked).values_list("pk", *Wanted._fields)
    same = {pk for pk, *clues in rows if Wanted(*clues) == asked[pk]}
    _fill_in({pk: details for pk, details in found.items() if pk in same}, same)


def _fill_in(found: Mapping[int, Details], asked: Collection[int]) -> None:
    """Save details by film id, and mark every film asked about, found or not."""
    for film in Film.objects.filter(pk__in=found):
        if changes := _gaps(film, found[film.pk]):
            Film.objects.filter(pk=film.pk).update(**changes)
    Film.objects.filter(pk__in=asked).note(looked_up_at=timezone.now())
    if found:
        signals.send_on_commit(signals.catalogue_grew)


@transaction.atomic
def add_films(described: Mapping[int, Details]) -> int:
    """Add the films that the catalogue lacks, fill in those it has, and count the added."""
    Edition.lock()
    known = _already_here(described)
    now = timezone.now()
    new = [
        Film(**details, from_wikidata=True, looked_up_at=now)
        for item, details in described.items()
        if item not in known
    ]
    if new:
        Film.objects.bulk_create(new)
        signals.send_on_commit(signals.catalogue_grew)
    _fill_in({pk: described[item] for item, pk in known.items()}, known.values())
    return len(new)


def _already_here(described: Mapping[int, Details]) -> dict[int, int]:
    """Map items to films by the rules of an import, among the few films that could match."""
    linked = Film.objects.filter(wikidata_id__in=described).values_list("wikidata_id", "pk")
    known = {item: pk for item, pk in linked if item}
    # Negative, so that no item's number is taken for a movie id.
    records = {
        -item: FilmRecord(**{name: details[name] for name in IDENTIFYING})
        for item, details in described.items()
        if item not in known
    }
    years = {each.year + off for each in records.values() if each.year for off in (-1, 0, 1)}
    near = (
        Q(year__in=years)
        | Q(year=None)
        | Q(imdb_id__in=[record.imdb_id for record in records.values()])
        | Q(tmdb_id__in=[record.tmdb_id for record in records.values()])
    )
    rows = pairing_rows(Film.objects.filter(near | ~Q(edits={})))
    return known | {-key: rows[row]["pk"] for key, row in pair_films(records, rows).items()}


def _gaps(film: Film, details: Details) -> Details:
    given = {name: value for name, value in details.items() if value and name not in film.edits}
    changes = {name: value for name, value in given.items() if not getattr(film, name)}
    changes.pop("overview_source", None)
    if "overview" in changes:
        changes["overview_source"] = details["overview_source"]  # a credit belongs to its own text
    changes.pop("other_titles", None)
    if "other_titles" not in film.edits:
        known = [*film.other_titles, details["title"], *details["other_titles"]]
        others = titles_besides(film.title, known)
        if others != film.other_titles:
            changes["other_titles"] = others
    return changes
