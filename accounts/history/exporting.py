"""A member's history as CSV: whole, or as much of it as Letterboxd can take."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import reduce
from typing import NamedTuple

from accounts.feedback import CRITERIA
from accounts.history.dated_feedback import FIELDS, DatedFeedback, merge
from accounts.history.entries import Name, imdb_code, with_addresses
from accounts.history.genres import choices_of
from accounts.history.spreadsheets import as_csv, guard
from accounts.models import ImportedFilm, Member

FILM_COLUMNS = ("title", "year", "imdb_id", "tmdb_id", "community_id")
OWN_HEADER = (
    *("movieId", "title", "year", "stars", "seen", "watchlist", "rated"),
    *("liked", "disliked", "dismissed", "muted", *CRITERIA),
    *("imdbId", "tmdbId", "other_title", "rated_at", "updated_at", "genre"),
)
LETTERBOXD_HEADER = ("imdbID", "Title", "Year", "Rating", "WatchedDate")

Cells = dict[str, object]  # by heading


class Format(NamedTuple):
    header: tuple[str, ...]  # any other column follows these, if a row has a value for it
    row: Callable[[Name, DatedFeedback], Cells]
    includes: Callable[[DatedFeedback], bool] = lambda feedback: True
    # Excel needs a byte order mark to see that a file is UTF-8. Other sites may trip over one.
    encoding: str = "utf-8"


def export(member: Member, form: Format) -> str:
    rows = [
        form.row(name, feedback) for name, feedback in _history(member) if form.includes(feedback)
    ]
    if "genre" in form.header:
        choices = choices_of(member).items()
        rows += [
            {"genre": guard(g), "dismissed" if banned else "liked": 1} for g, banned in choices
        ]
    used = {heading for row in rows for heading, cell in row.items() if cell}
    header = [*form.header, *sorted(used - set(form.header))]
    return ",".join(header) + "\r\n" + as_csv(map(row.get, header) for row in rows)


def _history(member: Member) -> Iterator[tuple[Name, DatedFeedback]]:
    """Opinions, and then the imported films that are not matched yet."""
    imported = ImportedFilm.objects.filter(source__member=member, named__has_key="address")
    addresses = {pk: named["address"] for pk, named in imported.values_list("film_id", "named")}
    film_columns = [f"film__{column}" for column in FILM_COLUMNS]
    for pk, *values in member.opinions.order_by("pk").values_list("film", *film_columns, *FIELDS):
        name = Name(*values[: len(FILM_COLUMNS)])._replace(address=addresses.get(pk, ""))
        yield name, DatedFeedback(*values[len(FILM_COLUMNS) :])
    yield from _unmatched(member)


def _unmatched(member: Member) -> Iterator[tuple[Name, DatedFeedback]]:
    """Each film once, however many imports have listed it."""
    rows = [
        (row.name._replace(community_id=None, undecided=False), row)
        for row in ImportedFilm.unmatched().filter(source__member=member)
    ]
    addressed = with_addresses(name for name, _ in rows)
    by_film: dict[Name, list[ImportedFilm]] = {}
    for name, row in rows:
        meant = addressed.get(name, [])
        by_film.setdefault(meant[0] if len(meant) == 1 else name, []).append(row)
    for name, own in by_film.items():
        yield (
            name._replace(undecided=any(row.offered or row.name.undecided for row in own)),
            reduce(merge, (DatedFeedback.from_json(row.feedback) for row in own)),
        )


def _own_row(name: Name, feedback: DatedFeedback) -> Cells:
    return {
        "movieId": name.community_id,
        "title": guard(name.title),
        "year": name.year,
        "imdbId": imdb_code(name.imdb_id),
        "tmdbId": name.tmdb_id,
        "other_title": guard(name.other_title),
        "address": guard(name.address),
        "undecided": int(name.undecided),
        "stars": feedback.stars,
        "liked": int(feedback.thumb > 0),
        "disliked": int(feedback.thumb < 0),
        "seen": int(feedback.seen),
        "watchlist": int(feedback.watchlist),
        "dismissed": int(feedback.dismissed),
        "muted": int(feedback.muted),
        **feedback.scores,
        "rated": _day(feedback.rated_at) if feedback.stars else None,
        "rated_at": feedback.rated_at and feedback.rated_at.isoformat(),
        "updated_at": feedback.updated_at and feedback.updated_at.isoformat(),
    }


def _letterboxd_row(name: Name, feedback: DatedFeedback) -> Cells:
    return {
        "imdbID": imdb_code(name.imdb_id),
        "tmdbID": None if name.imdb_id else name.tmdb_id,
        "LetterboxdURI": guard(name.address),
        "Title": guard(name.title),
        "Year": name.year,
        "Rating": feedback.stars,
        "WatchedDate": _day(feedback.rated_at),
    }


def _day(when: datetime | None) -> str | None:
    """In UTC, as dates without a time are read, so that a day never shifts on its way back."""
    return when.date().isoformat() if when else None


FORMATS = {
    "matinee": Format(OWN_HEADER, _own_row, encoding="utf-8-sig"),
    "letterboxd": Format(LETTERBOXD_HEADER, _letterboxd_row, lambda feedback: feedback.is_watched),
    "letterboxd-watchlist": Format(
        LETTERBOXD_HEADER,
        lambda name, feedback: _letterboxd_row(name, DatedFeedback()),
        lambda feedback: feedback.watchlist,
    ),
}
