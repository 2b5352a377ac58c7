"""What every layout is read into."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from accounts.history.dated_feedback import DatedFeedback

LONGEST_TITLE = 300
UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
NOT_AN_EXPORT = "It is not an export from Letterboxd, IMDb, Trakt, MovieLens or Matinee."
TELEVISION = "It is television or a game, not a film."


class Unreadable(Exception):
    """A file that cannot be imported, with the cause and the remedy in plain words."""


class NotHistory(Unreadable):
    """A file of some other kind. In an archive it is passed over."""


class BadRow(Exception):
    """A row that is skipped, and why."""


class Name(NamedTuple):
    """How a file identifies a film. It is stored by field name, so a new field needs a default."""

    title: str = ""
    year: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None
    community_id: int | None = None
    other_title: str = ""
    address: str = ""  # of its Letterboxd page, which tells namesakes apart
    undecided: bool = False  # the member had yet to choose, or had declined what its title found

    def __str__(self) -> str:
        if not self.title:
            return imdb_code(self.imdb_id) or (f"TMDB {self.tmdb_id}" if self.tmdb_id else "")
        return f"{self.title} ({self.year})" if self.year else self.title


class Entry(NamedTuple):
    name: Name
    feedback: DatedFeedback
    television: bool = False
    # A diary's stars are those of one evening, so they count only for a film that has no rating.
    from_diary: bool = False
    note: str = ""  # for the member: what could not be read, of a film that was kept


class GenreChoice(NamedTuple):
    genre: str
    banned: bool


class Skipped(NamedTuple):
    name: Name
    reason: str


def with_addresses(names: Iterable[Name]) -> dict[Name, list[Name]]:
    """The films that a name without an address may mean, among names that have one."""
    meant = defaultdict(list)
    for name in dict.fromkeys(names):
        if name.address:
            meant[name._replace(address="")].append(name)
    return meant


def tidy(text: str) -> str:
    """One short line that any database can store."""
    return " ".join(UNPRINTABLE.sub(" ", text).split())[:LONGEST_TITLE]


def imdb_code(number: int | None) -> str:
    return f"tt{number:07}" if number else ""
