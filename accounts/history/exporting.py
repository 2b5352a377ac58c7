"""A member's history as CSV: whole, or as much of it as Letterboxd can take."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import NamedTuple

from accounts.history.entries import Name, imdb_code
from accounts.history.genres import choices_of
from accounts.history.said import FIELDS, Said, merge
from accounts.history.spreadsheets import as_csv, guard
from accounts.models import ImportedFilm, Member
from accounts.stance import CRITERIA

FILM_COLUMNS = ("title", "year", "imdb_id", "tmdb_id", "community_id")
OWN_HEADER = (
    *("movieId", "title", "year", "stars", "seen", "watchlist", "rated"),
    *("liked", "disliked", "dismissed", "muted", *CRITERIA),
    *("imdbId", "tmdbId", "other_title", "rated_at", "updated_at", "genre"),
)
LETTERBOXD_HEADER = ("imdbID", "Title", "Year", "Rating", "WatchedDate")


class Format(NamedTuple):
    header: tuple[str, ...]
    row: Callable[[Name, Said], list[object]]
    includes: Callable[[Said], bool] = lambda said: True
    # Excel needs a byte order mark to see that a file is UTF-8. Other sites may trip over one.
    encoding: str = "utf-8"


def export(member: Member, form: Format) -> str:
    rows = [form.row(name, said) for name, said in _history(member) if form.includes(said)]
    if "genre" in form.header:
        rows += [_genre_row(genre, banned) for genre, banned in choices_of(member).items()]
    return ",".join(form.header) + "\r\n" + as_csv(rows)


def _history(member: Member) -> Iterator[tuple[Name, Said]]:
    """Opinions, and then the imported films that are not matched yet."""
    film_columns = [f"film__{column}" for column in FILM_COLUMNS]
    for values in member.opinions.order_by("pk").values_list(*film_columns, *FIELDS):
        yield Name(*values[: len(FILM_COLUMNS)]), Said(*values[len(FILM_COLUMNS) :])
    unmatched: dict[Name, Said] = {}
    for row in ImportedFilm.unmatched().filter(source__member=member):
        name, said = row.name._replace(community_id=None), Said.from_json(row.said)
        unmatched[name] = merge(unmatched[name], said) if name in unmatched else said
    yield from unmatched.items()


def _own_row(name: Name, said: Said) -> list[object]:
    flags = (said.thumb > 0, said.thumb < 0, said.dismissed, said.muted)
    return [
        *(name.community_id, guard(name.title), name.year, said.stars),
        *(int(said.seen), int(said.watchlist), _day(said.rated_at) if said.stars else None),
        *map(int, flags),
        *(getattr(said, criterion) for criterion in CRITERIA),
        *(imdb_code(name.imdb_id), name.tmdb_id, guard(name.other_title)),
        *(when and when.isoformat() for when in (said.rated_at, said.updated_at)),
        None,  # A genre has a row of its own.
    ]


def _genre_row(genre: str, banned: bool) -> list[object]:
    cells = {"genre": guard(genre), "dismissed" if banned else "liked": 1}
    return [cells.get(heading) for heading in OWN_HEADER]


def _letterboxd_row(name: Name, said: Said) -> list[object]:
    return [imdb_code(name.imdb_id), guard(name.title), name.year, said.stars, _day(said.rated_at)]


def _day(when: datetime | None) -> str | None:
    """In UTC, as dates without a time are read, so that a day never shifts on its way back."""
    return when.date().isoformat() if when else None


FORMATS = {
    "matinee": Format(OWN_HEADER, _own_row, encoding="utf-8-sig"),
    "letterboxd": Format(LETTERBOXD_HEADER, _letterboxd_row, lambda said: said.seen or said.rated),
    "letterboxd-watchlist": Format(
        LETTERBOXD_HEADER,
        lambda name, said: _letterboxd_row(name, Said()),
        lambda said: said.watchlist,
    ),
}
