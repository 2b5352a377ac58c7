"""The ratings and wishlist that movielens.org exports. They have no dates."""

from pathlib import PurePosixPath

from accounts.history.dated_feedback import DatedFeedback
from accounts.history.entries import BadRow, Entry, Name, NotHistory
from accounts.history.layouts.base import Layout, column, stars
from accounts.history.table import Row
from catalog.tables import kinds
from catalog.text.titles import parse_title


def _entry(row: Row, path: PurePosixPath) -> Entry:
    title, others, year = parse_title(row["title"] or "")
    name = Name(title, year, row["imdb_id"], row["tmdb_id"], row["movie_id"], *others[:1])
    if "rating" in row:
        if given := stars(row["rating"]):
            return Entry(name, DatedFeedback.watched(None, given))
        raise BadRow("it has no rating")
    if "wishlist" in path.name:
        return Entry(name, DatedFeedback(watchlist=True))
    raise NotHistory("It has no rating column. If it is a wishlist, call it wishlist.csv.")


EXPORT = Layout(
    "MovieLens",
    ["movie_id", "imdb_id", "title"],
    [
        *(column(name, kinds.whole) for name in ("movie_id", "imdb_id", "tmdb_id")),
        column("title"),
        column("rating", kinds.number),
    ],
    _entry,
)
