"""Decides which of a set's films the catalogue already has."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import QuerySet

from catalog.datasets import FilmRecord
from catalog.matching import Fit, TitleIndex
from catalog.models import Duplicate, Film
from catalog.text.words import squash

FilmRow = dict[str, Any]  # a film's fields, as `Film.objects.values()` gives them
PAIRED_BY = ("title", "year", "imdb_id", "tmdb_id", "community_id")


def pairing_rows(films: QuerySet[Film], *fields: str) -> dict[int, FilmRow]:
    """Give films by pk, and then every merged duplicate by its own pk negated.

    A duplicate's "pk" is that of the film that it was merged into.
    """
    values = films.order_by("pk").values("pk", "edits", *{"other_titles", *PAIRED_BY, *fields})
    rows: dict[int, FilmRow] = {row["pk"]: dict(row) for row in values.iterator()}
    for row in Duplicate.objects.order_by("pk").values("pk", "film_id", *PAIRED_BY):
        rows[-row["pk"]] = {**row, "pk": row["film_id"], "other_titles": [], "edits": {}}
    return rows


def pair_films(records: Mapping[int, FilmRecord], rows: Mapping[int, FilmRow]) -> dict[int, int]:
    """Map movie ids to the keys of existing rows, one to one, taking the surest pairs first."""
    # An admin's corrections must not hide a film from the set that it came from.
    as_imported = {pk: row | row["edits"] for pk, row in rows.items()}
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for propose in (_imported_before, _same_imdb_id, _same_tmdb_id, _same_title):
        waiting = {key: record for key, record in records.items() if key not in pairs}
        for known in (as_imported, {pk: row for pk, row in rows.items() if row["edits"]}):
            free = {pk: row for pk, row in known.items() if pk not in taken}
            if not (waiting and free):
                continue
            for movie_id, pk in propose(waiting, free):
                imdb_ids = {records[movie_id].imdb_id, free[pk]["imdb_id"]} - {None}
                if movie_id not in pairs and pk not in taken and len(imdb_ids) < 2:
                    pairs[movie_id] = pk
                    taken.add(pk)
    return pairs


def _imported_before(
    records: Mapping[int, FilmRecord], rows: Mapping[int, FilmRow]
) -> Iterator[tuple[int, int]]:
    """Same id, title and year: this keeps a set's duplicate titles apart when it is read again."""
    for pk, row in rows.items():
        record = records.get(row["community_id"])
        same_year = record and record.year in (None, row["year"])
        if record and same_year and squash(record.title) == squash(row["title"]):
            yield row["community_id"], pk


def _same_imdb_id(
    records: Mapping[int, FilmRecord], rows: Mapping[int, FilmRow]
) -> Iterator[tuple[int, int]]:
    return _sharing("imdb_id", records, rows)


def _same_tmdb_id(
    records: Mapping[int, FilmRecord], rows: Mapping[int, FilmRow]
) -> Iterator[tuple[int, int]]:
    return _sharing("tmdb_id", records, rows)


def _sharing(
    field: str, records: Mapping[int, FilmRecord], rows: Mapping[int, FilmRow]
) -> Iterator[tuple[int, int]]:
    holders = defaultdict(list)
    for pk, row in rows.items():
        if row[field]:
            holders[row[field]].append(pk)
    for movie_id, record in records.items():
        yield from ((movie_id, pk) for pk in holders.get(getattr(record, field), ()))


def _same_title(
    records: Mapping[int, FilmRecord], rows: Mapping[int, FilmRow]
) -> Iterator[tuple[int, int]]:
    index = TitleIndex()
    for pk, row in rows.items():
        index.add(pk, [row["title"], *row["other_titles"]], row["year"])
    proposals = []
    for movie_id, record in records.items():
        for match in index.matches([record.title, *record.other_titles], record.year):
            if match.fit == Fit.SUBTITLE:
                continue  # It may be a spin-off, and there is nobody to ask.
            # An undated film that was added before must be known again, whatever its namesakes.
            pks = [pk for pk in match.ids if rows[pk]["year"] == record.year] or match.ids
            # Namesakes of one year are the same film twice; those of different years are not.
            if len({rows[pk]["year"] for pk in pks}) == 1:
                proposals += [
                    (match.fit, rows[pk]["community_id"] != movie_id, movie_id, pk) for pk in pks
                ]
    return ((movie_id, pk) for _, _, movie_id, pk in sorted(proposals))
