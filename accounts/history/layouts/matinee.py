"""This site's own export, which `accounts.history.exporting` writes."""

from pathlib import PurePosixPath
from typing import Any

from accounts.feedback import CRITERIA
from accounts.history.dated_feedback import DatedFeedback
from accounts.history.entries import BadRow, Entry, GenreChoice, Name
from accounts.history.layouts.base import ExportRow, optional, table_layout
from accounts.history.spreadsheets import unguard
from catalog.tables import Column, kinds

SPELLINGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
COLUMNS = [
    *map(Column, ("title", "seen", "watchlist")),
    Column("stars", kinds.number),
    *map(optional, ("liked", "disliked", "dismissed", "muted", "undecided")),
    *map(optional, ("other_title", "address", "genre")),
    *(optional(name, kinds.whole) for name in ("movieId", "year", "imdbId", "tmdbId")),
    *(optional(name, kinds.number) for name in CRITERIA),
    *(optional(name, kinds.moment) for name in ("rated", "rated_at", "updated_at")),
]


def _read_row(row: ExportRow, path: PurePosixPath) -> Entry | GenreChoice:
    return _genre(row) if row.text("genre") and not row.text("title") else _film(row)


def _genre(row: ExportRow) -> GenreChoice:
    if _flag(row, "liked") == (banned := _flag(row, "dismissed")):
        raise BadRow("a genre must be either liked or dismissed")
    return GenreChoice(unguard(row.text("genre")), banned)


def _film(row: ExportRow) -> Entry:
    title, other, address = (unguard(row.text(n)) for n in ("title", "other_title", "address"))
    ids = row.id("imdbId"), row.id("tmdbId"), row.id("movieId")
    name = Name(title, row.year(), *ids, other, address, _flag(row, "undecided"))
    liked, disliked, stars = _flag(row, "liked"), _flag(row, "disliked"), row.stars("stars")
    fields: dict[str, Any] = {n: _flag(row, n) for n in ("seen", "watchlist", "dismissed", "muted")}
    if (liked and disliked) or (fields["watchlist"] and fields["dismissed"]):
        raise BadRow("its flags contradict each other")
    fields |= {criterion: row.stars(criterion) for criterion in CRITERIA}
    if not (liked or disliked or stars or any(fields.values())):
        raise BadRow("it says nothing about the film")
    # The exact times are this site's own, so even one on 1 January 1970 comes back.
    if liked or disliked or stars:
        fields["rated_at"] = row.date("rated_at", earliest=0) or row.date("rated")
    fields["updated_at"] = row.date("updated_at", earliest=0) or fields.get("rated_at")
    return Entry(name, DatedFeedback(thumb=liked - disliked, stars=stars, **fields))


def _flag(row: ExportRow, name: str) -> bool:
    spelling = (row.text(name) or "0").lower().removesuffix(".0")
    if spelling not in SPELLINGS:
        raise BadRow(f"{name} is neither 1 nor 0")
    return SPELLINGS[spelling]


EXPORT = table_layout("Matinee", COLUMNS, _read_row)
