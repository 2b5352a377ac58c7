"""What every layout is read into."""

import re
from typing import NamedTuple

from accounts.history.dated_feedback import DatedFeedback

LONGEST_TITLE = 300
YEARS = range(1870, 2200)
IDS = range(1, 2**31)
UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
TELEVISION = "It is television or a game, not a film."


class Unreadable(Exception):
    """A file that cannot be imported, with the cause and the remedy in plain words."""


class NotHistory(Unreadable):
    """A file of some other kind. In an archive it is passed over."""


class BadRow(Exception):
    """A row that is skipped, and why."""


class Name(NamedTuple):
    """How a file identifies a film."""

    title: str = ""
    year: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None
    community_id: int | None = None
    other_title: str = ""

    def __str__(self) -> str:
        if not self.title:
            return imdb_code(self.imdb_id) or (f"TMDB {self.tmdb_id}" if self.tmdb_id else "")
        return f"{self.title} ({self.year})" if self.year else self.title

    def checked(self) -> "Name":
        if not (self.title or self.imdb_id or self.tmdb_id):
            raise BadRow("it names no film")
        if self.year and self.year not in YEARS:
            raise BadRow(f"{self.year} is not a film's year")
        if any(number and number not in IDS for number in (self.imdb_id, self.tmdb_id)):
            raise BadRow("its IMDb or TMDB id is out of range")
        return self


class Entry(NamedTuple):
    name: Name
    feedback: DatedFeedback
    television: bool = False
    # A diary's stars are those of one evening, so they count only where no ratings are given.
    from_diary: bool = False
    note: str = ""  # for the member: what could not be read, of a film that was kept


class GenreChoice(NamedTuple):
    genre: str
    banned: bool


class Skipped(NamedTuple):
    name: Name
    reason: str


def tidy(text: str) -> str:
    """One short line that any database can store."""
    return " ".join(UNPRINTABLE.sub(" ", text).split())[:LONGEST_TITLE]


def imdb_code(number: int | None) -> str:
    return f"tt{number:07}" if number else ""
