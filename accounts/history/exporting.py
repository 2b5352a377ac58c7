"""A member's history as CSV: whole, or as much of it as Letterboxd can take."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import NamedTuple

from accounts.feedback import CRITERIA
from accounts.history.dated_feedback import FIELDS, DatedFeedback, merge
from accounts.history.entries import Name, imdb_code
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


class Format(NamedTuple):
    header: tuple[str, ...]
    row: Callable[[Name, DatedFeedback], list[object]]
    includes: Callable[[DatedFeedback], bool] = lambda feedback: True
    # Excel needs a byte order mark to see that a file is UTF-8. Other sites may trip over one.
    encoding: str = "utf-8"


def export(member: Member, form: Format) -> str:
    rows = [
        form.row(name, feedback) for name, feedback in _history(member) if form.includes(feedback)
    ]
    if "genre" in form.header:
        rows += [_genre_row(genre, banned) for genre, banned in choices_of(member).items()]
    return ",".join(form.header) + "\r\n" + as_csv(rows)


def _history(member: Member) -> Iterator[tuple[Name, DatedFeedback]]:
    """Opinions, and then the imported films that are not matched yet."""
    film_columns = [f"film__{column}" for column in FILM_COLUMNS]
    for values in member.opinions.order_by("pk").values_list(*film_columns, *FIELDS):
        yield Name(*values[: len(FILM_COLUMNS)]), DatedFeedback(*values[len(FILM_COLUMNS) :])
    unmatched: dict[Name, DatedFeedback] = {}
    for row in ImportedFilm.unmatched().filter(source__member=member):
        name, feedback = row.name._replace(community_id=None), DatedFeedback.from_json(row.feedback)
        unmatched[name] = merge(unmatched[name], feedback) if name in unmatched else feedback
    yield from unmatched.items()


def _own_row(name: Name, feedback: DatedFeedback) -> list[object]:
    flags = (feedback.thumb > 0, feedback.thumb < 0, feedback.dismissed, feedback.muted)
    return [
        *(name.community_id, guard(name.title), name.year, feedback.stars),
        *(
            int(feedback.seen),
            int(feedback.watchlist),
            _day(feedback.rated_at) if feedback.stars else None,
        ),
        *map(int, flags),
        *(getattr(feedback, criterion) for criterion in CRITERIA),
        *(imdb_code(name.imdb_id), name.tmdb_id, guard(name.other_title)),
        *(when and when.isoformat() for when in (feedback.rated_at, feedback.updated_at)),
        None,  # A genre has a row of its own.
    ]


def _genre_row(genre: str, banned: bool) -> list[object]:
    cells = {"genre": guard(genre), "dismissed" if banned else "liked": 1}
    return [cells.get(heading) for heading in OWN_HEADER]


def _letterboxd_row(name: Name, feedback: DatedFeedback) -> list[object]:
    return [
        imdb_code(name.imdb_id),
        guard(name.title),
        name.year,
        feedback.stars,
        _day(feedback.rated_at),
    ]


def _day(when: datetime | None) -> str | None:
    """In UTC, as dates without a time are read, so that a day never shifts on its way back."""
    return when.date().isoformat() if when else None


FORMATS = {
    "matinee": Format(OWN_HEADER, _own_row, encoding="utf-8-sig"),
    "letterboxd": Format(
        LETTERBOXD_HEADER, _letterboxd_row, lambda feedback: feedback.seen or feedback.rated
    ),
    "letterboxd-watchlist": Format(
        LETTERBOXD_HEADER,
        lambda name, feedback: _letterboxd_row(name, DatedFeedback()),
        lambda feedback: feedback.watchlist,
    ),
}
