"""IMDb's ratings and watchlist, as exported since 2017. Its headings are never translated."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from accounts.history.dated_feedback import DatedFeedback
from accounts.history.entries import BadRow, Entry, Name
from accounts.history.layouts.base import Layout, column, moment, stars
from accounts.history.table import Row
from catalog.tables import kinds
from catalog.text.words import squash

# Title types are translated. A "TV Movie" is a film, and so is a German "Spielfilm".
NOT_A_FILM = re.compile("serie|episod|folge|podcast|game|gioco|jeu|juego|jogo|videospiel")


def _entry(row: Row, path: PurePosixPath) -> Entry:
    name = Name(row["title"] or "", row["year"], row["imdb"], other_title=row["original"] or "")
    given, rated_at = stars(row["rating"] or row["old_rating"], 10), moment(row["rated"])
    is_listed = "position" in row
    # In 2017 the ratings were a list too, each created on the day that it was given.
    if given and "old_rating" in row and "watchlist" not in path.name:
        is_listed, rated_at = False, moment(row["created"])
    if not (given or is_listed):
        raise BadRow("it has no rating")
    feedback = DatedFeedback.watched(rated_at, given) if given else DatedFeedback()
    if is_listed:
        dates = filter(None, [feedback.updated_at, moment(row["created"])])
        feedback = replace(feedback, watchlist=True, updated_at=max(dates, default=None))
    return Entry(name, feedback, television=bool(NOT_A_FILM.search(squash(row["type"] or ""))))


EXPORT = Layout(
    "IMDb",
    ["Const", "Title"],
    [
        column("imdb", kinds.whole, "Const"),
        column("title"),
        column("original", kinds.text, "Original Title"),
        column("type", kinds.text, "Title Type"),
        column("year", kinds.whole, "Year"),
        column("rating", kinds.number, "Your Rating"),
        column("old_rating", kinds.number, "You rated"),
        column("rated", kinds.moment, "Date Rated"),
        column("created", kinds.moment, "Created"),
        column("position"),
    ],
    _entry,
)
