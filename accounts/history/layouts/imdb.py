"""IMDb's ratings and watchlist, as exported since 2017. Its headings are never translated."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from accounts.history.dated_feedback import DatedFeedback
from accounts.history.entries import BadRow, Entry, Name
from accounts.history.layouts.base import ExportRow, optional, table_layout
from catalog.tables import Column, kinds
from catalog.text.words import squash

# Title types are translated. A "TV Movie" is a film, and so is a German "Spielfilm".
NOT_A_FILM = re.compile("serie|episod|folge|podcast|game|gioco|jeu|juego|jogo|videospiel")
COLUMNS = [
    Column("const", kinds.whole, ("Const",)),
    Column("title"),
    optional("original", kinds.text, "Original Title"),
    optional("type", kinds.text, "Title Type"),
    optional("year", kinds.whole, "Year"),
    optional("rating", kinds.number, "Your Rating"),
    optional("old_rating", kinds.number, "You rated"),
    optional("rated", kinds.moment, "Date Rated"),
    optional("created", kinds.moment, "Created"),
    optional("position"),
]


def _read_row(row: ExportRow, path: PurePosixPath) -> Entry:
    name = Name(row.text("title"), row.year(), row.id("const"), other_title=row.text("original"))
    stars, rated_at = row.stars("rating", 10) or row.stars("old_rating", 10), row.date("rated")
    is_listed = "position" in row
    # In 2017 the ratings were a list too, each created on the day that it was given.
    if stars and "old_rating" in row and "watchlist" not in path.name:
        is_listed, rated_at = False, row.date("created")
    if not (stars or is_listed):
        raise BadRow("it has no rating")
    feedback = DatedFeedback.watched(rated_at, stars) if stars else DatedFeedback()
    if is_listed:
        dates = filter(None, [feedback.updated_at, row.date("created")])
        feedback = replace(feedback, watchlist=True, updated_at=max(dates, default=None))
    return Entry(name, feedback, television=bool(NOT_A_FILM.search(squash(row.text("type")))))


EXPORT = table_layout("IMDb", COLUMNS, _read_row)
