"""Trakt's JSON files. Each is a list of items, whose fields tell what they record."""

import json
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa

from accounts.history.dated_feedback import DatedFeedback
from accounts.history.entries import (
    TELEVISION,
    BadRow,
    Entry,
    Name,
    NotHistory,
    Skipped,
    Unreadable,
    tidy,
)
from accounts.history.files import MOST_ROWS, TOO_MANY_ROWS
from accounts.history.layouts.base import (
    ExportRow,
    ImportLayout,
    Parsed,
    export_rows,
    optional,
    parse_row,
)
from catalog.tables import kinds

OBJECTS_AN_ITEM = 8
WATCHED = {"watched_at", "last_watched_at"}
COLUMNS = [
    *map(optional, ("title", "is_show", "is_watched")),
    *(optional(name, kinds.whole) for name in ("year", "imdb", "tmdb")),
    optional("rating", kinds.number),
    *(optional(name, kinds.moment) for name in ("rated_at", "listed_at", "hidden_at", *WATCHED)),
]


def _read(text: str, path: PurePosixPath) -> list[Parsed] | None:
    if not text.lstrip().startswith(("[", "{")):
        return None
    items = [_flattened(item) for item in _load(text)]
    if not (_listed_as(path) or any("rating" in item or item["is_watched"] for item in items)):
        raise NotHistory(
            "It holds none of Trakt's ratings or watched films. "
            "If it is a watchlist, call it watchlist.json."
        )
    cells = {
        column.name: pa.array([tidy(str(i.get(column.name) or "")) or None for i in items], "str")
        for column in COLUMNS
    }
    table = pa.table({"line": range(1, len(items) + 1)} | cells)
    rows = export_rows(table, {}, COLUMNS, f"Item {{}} of {path}")
    return [parse_row(row, path, _read_row) for row in rows]


def _load(text: str) -> list[Any]:
    # Counted first, since parsed JSON takes many times the memory of its text.
    if text.count("{") + text.count("[") > OBJECTS_AN_ITEM * MOST_ROWS:
        raise Unreadable(TOO_MANY_ROWS)
    try:
        items = json.loads(text)
    except json.JSONDecodeError as error:
        raise Unreadable(f"Its JSON is broken at line {error.lineno}: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise Unreadable("Its JSON is not a list of films.") from None
    if not isinstance(items, list):
        raise NotHistory("Its JSON is not a list of films.")
    if len(items) > MOST_ROWS:
        raise Unreadable(TOO_MANY_ROWS)
    return items


def _flattened(item: Any) -> dict[str, Any]:
    """An item's fields, together with those of its film or show."""
    item = _fields(item)
    work = _fields(item.get("movie") or item.get("show"))
    named = {"title": work.get("title"), "year": work.get("year")} | _fields(work.get("ids"))
    is_show = bool(item.get("show") and not item.get("movie"))
    return item | named | {"is_show": is_show, "is_watched": bool(WATCHED & item.keys())}


def _fields(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _listed_as(path: PurePosixPath) -> str:
    """Other lists' items look the same as these two's, so the file's name has to tell."""
    where = str(path).lower()
    if "hidden" in where and "recommendations" in where:
        return "hidden"
    return "watchlist" if "watchlist" in where else ""


def _read_row(row: ExportRow, path: PurePosixPath) -> Entry | Skipped:
    name = Name(row.text("title"), row.year(), row.id("imdb"), row.id("tmdb"))
    if row.text("is_show"):
        return Skipped(name, TELEVISION)
    if stars := row.stars("rating", 10):
        return Entry(name, DatedFeedback.watched(row.date("rated_at"), stars))
    if row.text("is_watched"):
        when = row.date("watched_at") or row.date("last_watched_at")
        return Entry(name, DatedFeedback.watched(when))
    match _listed_as(path):
        case "watchlist":
            return Entry(name, DatedFeedback(watchlist=True, updated_at=row.date("listed_at")))
        case "hidden":
            return Entry(name, DatedFeedback(dismissed=True, updated_at=row.date("hidden_at")))
    raise BadRow("it has no rating")


EXPORT = ImportLayout("Trakt", _read)
