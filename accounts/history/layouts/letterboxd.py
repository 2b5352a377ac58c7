"""Letterboxd's export and lists, and the layout that it takes imports in, which suits any table."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from accounts.history.dated_feedback import DatedFeedback
from accounts.history.entries import NOT_AN_EXPORT, Entry, Name, NotHistory, Unreadable
from accounts.history.layouts.base import ExportRow, optional, table_layout
from accounts.history.spreadsheets import unguard
from catalog.tables import Column, kinds
from catalog.tables.header import Header

NOT_HISTORY = {"deleted", "orphaned", "lists"}
MOST_SLIPS = 0.25  # the share of ratings above 5 that may be typing mistakes

NAME, YEAR = Column("title", headings=("Name",)), Column("year", kinds.whole, ("Year",))
RATING = optional("rating", kinds.number, "Rating")
ADDRESS = optional("uri", kinds.text, "Letterboxd URI")
EXPORT_COLUMNS = [
    *(NAME, YEAR, RATING, ADDRESS),
    Column("date", kinds.moment, ("Date",)),
    optional("watched", kinds.text, "Watched Date"),
]
LIST_COLUMNS = [NAME, YEAR, Column("position"), Column("uri", headings=("URL",))]
IMPORT_COLUMNS = [
    *(RATING, ADDRESS),
    Column("title", headings=("Title", "Name")),
    optional("year", kinds.whole, "Year"),
    optional("rating10", kinds.number, "Rating10"),
    optional("imdb_id", kinds.whole, "imdbID"),
    optional("tmdb_id", kinds.whole, "tmdbID"),
    optional("watched", kinds.moment, "WatchedDate", "Date"),
]


def _exported_name(row: ExportRow, path: PurePosixPath) -> Name:
    if path.parent.name in NOT_HISTORY or path.parent.parent.name in NOT_HISTORY:
        raise NotHistory("It holds deleted entries or a list.")
    # In a diary or reviews the address is the entry's own, not the film's.
    return Name(row.text("title"), row.year(), address="" if "watched" in row else row.text("uri"))


def _read_exported(row: ExportRow, path: PurePosixPath) -> Entry:
    name, when = _exported_name(row, path), row.date("date")
    if "rating" in row:
        feedback = DatedFeedback.watched(when, row.stars("rating"))
        return Entry(name, feedback, from_diary="watched" in row)
    # These three share one header.
    if "watchlist" in path.name:
        return Entry(name, DatedFeedback(watchlist=True, updated_at=when))
    if "watched" in path.name:
        return Entry(name, DatedFeedback.watched(when))
    if path.name.startswith("films") or "like" in path.name:
        return Entry(name, DatedFeedback(thumb=1, seen=True, rated_at=when, updated_at=when))
    raise NotHistory(
        "It has no Rating column, so only its name can tell what these films are. "
        "Call it watched.csv, watchlist.csv or likes.csv, or upload Letterboxd's whole ZIP."
    )


def _read_listed(row: ExportRow, path: PurePosixPath) -> Entry:
    return Entry(_exported_name(row, path), DatedFeedback(watchlist=True))


def _read_for_import(row: ExportRow, path: PurePosixPath) -> Entry:
    title, address = unguard(row.text("title")), unguard(row.text("uri"))
    name = Name(title, row.year(), row.id("imdb_id"), row.id("tmdb_id"), address=address)
    when, stars = row.date("watched"), row.stars("rating") or row.stars("rating10", 10)
    if "watchlist" in path.name and not stars:
        return Entry(name, DatedFeedback(watchlist=True, updated_at=when))
    return Entry(name, DatedFeedback.watched(when, stars))


def _check_ratings(header: Header, rows: Sequence[ExportRow]) -> None:
    """Refuse a table whose ratings would be missed, or read on the wrong scale."""
    known = set(header.places.values())
    unknown = [text for at, text in enumerate(header.headings) if text.strip() and at not in known]
    if unknown and not header.places.keys() & {"rating", "rating10", "imdb_id"}:
        raise NotHistory(
            f"{NOT_AN_EXPORT} It has no Rating column, and “{unknown[0].strip():.40}” is not a "
            "known heading. Call any ratings Rating (out of 5) or Rating10, or add an empty Rating."
        )
    marks = [mark for row in rows if (mark := row.values.get("rating"))]
    if sum(mark > 5 for mark in marks) > len(marks) * MOST_SLIPS:
        raise Unreadable(
            f"Its ratings go up to {max(marks):g}, but a column called Rating is out of 5. "
            "If they are out of 10, call the column Rating10."
        )


EXPORT = table_layout("Letterboxd", EXPORT_COLUMNS, _read_exported)
LIST = table_layout("Letterboxd", LIST_COLUMNS, _read_listed)
IMPORT = table_layout("Letterboxd", IMPORT_COLUMNS, _read_for_import, _check_ratings)
