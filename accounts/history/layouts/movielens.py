"""The ratings and wishlist that movielens.org exports. They have no dates."""

from pathlib import PurePosixPath

from accounts.history.dated_feedback import DatedFeedback
from accounts.history.entries import BadRow, Entry, Name, NotHistory
from accounts.history.layouts.base import ExportRow, optional, table_layout
from catalog.tables import Column, kinds
from catalog.text.titles import parse_title

COLUMNS = [
    Column("movie_id", kinds.whole),
    Column("imdb_id", kinds.whole),
    Column("title"),
    optional("tmdb_id", kinds.whole),
    optional("rating", kinds.number),
]


def _read_row(row: ExportRow, path: PurePosixPath) -> Entry:
    title, others, year = parse_title(row.text("title"))
    ids = row.id("imdb_id"), row.id("tmdb_id"), row.id("movie_id")
    name = Name(title, year, *ids, other_title=others[0] if others else "")
    if "rating" in row:
        if stars := row.stars("rating"):
            return Entry(name, DatedFeedback.watched(None, stars))
        raise BadRow("it has no rating")
    if "wishlist" in path.name:
        return Entry(name, DatedFeedback(watchlist=True))
    raise NotHistory("It has no rating column. If it is a wishlist, call it wishlist.csv.")


EXPORT = table_layout("MovieLens", COLUMNS, _read_row)
