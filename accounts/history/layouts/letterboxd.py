"""Letterboxd's export, and the layout that it takes imports in."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from accounts.history.dated_feedback import DatedFeedback
from accounts.history.entries import Entry, Name, NotHistory, Unreadable
from accounts.history.layouts.base import Layout, column, moment, stars
from accounts.history.spreadsheets import unguard
from accounts.history.table import Row
from catalog.tables import kinds

NOT_HISTORY = {"deleted", "orphaned", "lists"}
MOST_SLIPS = 0.25  # the share of ratings above 5 that may be typing mistakes


def _exported(row: Row, path: PurePosixPath) -> Entry:
    if path.parent.name in NOT_HISTORY or path.parent.parent.name in NOT_HISTORY:
        raise NotHistory("It holds deleted entries or a list.")
    name, when = Name(row["title"] or "", row["year"]), moment(row["date"])
    if "rating" in row:
        return Entry(
            name, DatedFeedback.watched(when, stars(row["rating"])), from_diary="watched" in row
        )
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


def _for_import(row: Row, path: PurePosixPath) -> Entry:
    name = Name(unguard(row["title"] or ""), row["year"], row["imdb"], row["tmdb"])
    when, given = moment(row["watched"]), stars(row["rating"]) or stars(row["rating10"], 10)
    if "watchlist" in path.name and not (when or given):
        return Entry(name, DatedFeedback(watchlist=True))
    return Entry(name, DatedFeedback.watched(when, given))


def _check_scale(rows: Sequence[Row]) -> None:
    """Marks out of 10 would otherwise lose their high half, and turn a poor 4 into four stars."""
    marks = [mark for row in rows if isinstance(mark := row.cells.get("rating"), float) and mark]
    if sum(mark > 5 for mark in marks) > len(marks) * MOST_SLIPS:
        raise Unreadable(
            f"Its ratings go up to {max(marks):g}, but a column called Rating is out of 5. "
            "If they are out of 10, call the column Rating10."
        )


YEAR, RATING = column("year", kinds.whole, "Year"), column("rating", kinds.number, "Rating")

EXPORT = Layout(
    "Letterboxd",
    ["Date", "Name", "Year"],
    [
        column("title", kinds.text, "Name"),
        YEAR,
        RATING,
        column("date", kinds.moment, "Date"),
        column("watched", kinds.text, "Watched Date"),
    ],
    _exported,
)
IMPORT = Layout(
    "Letterboxd",
    ["imdbID", "Title", "Year"],
    [
        column("title"),
        YEAR,
        RATING,
        column("rating10", kinds.number, "Rating10"),
        column("imdb", kinds.whole, "imdbID"),
        column("tmdb", kinds.whole, "tmdbID"),
        column("watched", kinds.moment, "WatchedDate"),
    ],
    _for_import,
    _check_scale,
)
