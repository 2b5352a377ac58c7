"""Recognises an upload, and reads it into one entry for each film."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from accounts.history import files, table
from accounts.history.dated_feedback import DatedFeedback, combine
from accounts.history.entries import (
    BadRow,
    Entry,
    GenreChoice,
    Name,
    NotHistory,
    Skipped,
    Unreadable,
)
from accounts.history.layouts import imdb, letterboxd, matinee, movielens, trakt
from accounts.history.layouts.base import Layout
from jobs.progress import Progress, silent

Line = Entry | GenreChoice | Skipped

LAYOUTS = [matinee.EXPORT, imdb.EXPORT, movielens.EXPORT, letterboxd.EXPORT, letterboxd.IMPORT]
UNKNOWN = (
    "It is not an export from Letterboxd, IMDb, Trakt, MovieLens or Matinee. "
    "A table of your own needs the header imdbID,Title,Year,Rating,WatchedDate."
)


@dataclass
class Reading:
    services: set[str] = field(default_factory=set)
    entries: list[Entry] = field(default_factory=list)
    genres: dict[str, bool] = field(default_factory=dict)  # whether each is banned
    skipped: list[Skipped] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.entries) + len(self.genres) + len(self.skipped)


def read(file_name: str, upload: bytes, progress: Progress = silent) -> Reading:
    """Raises Unreadable if nothing in it can be imported."""
    files.check(upload)
    reading = Reading()
    if not files.is_archive(upload):
        _add(reading, PurePosixPath(file_name), upload)
    else:
        for path, content, done in files.unpack(upload):
            progress("Reading the file", done)
            try:
                _add(reading, path, content)
            except NotHistory:
                reading.left_out.append(str(path))
            except Unreadable as error:
                reading.skipped.append(Skipped(Name(str(path)), str(error)))
            if reading.size > files.MOST_ROWS:
                raise Unreadable(files.TOO_MANY_ROWS)
    reading.entries = _one_for_each_film(reading.entries)
    reading.skipped = list(dict.fromkeys(reading.skipped))
    if reading.size > files.MOST_FILMS:
        raise Unreadable(f"It names more than {files.MOST_FILMS:,} films. Import it in parts.")
    if not (reading.entries or reading.genres):
        raise Unreadable(_why_empty(reading))
    return reading


def _add(reading: Reading, path: PurePosixPath, content: bytes) -> None:
    text = files.decode(content)
    found: Sequence[Line]
    if text.lstrip().startswith(("[", "{")):
        service, found = trakt.SERVICE, list(trakt.read(text, path))
    else:
        layout = next((each for each in LAYOUTS if table.has_columns(text, each.signature)), None)
        if layout is None:
            raise NotHistory(UNKNOWN)
        service, found = layout.service, list(_read_table(text, path, layout))
    reading.services.add(service)
    reading.entries += [each for each in found if isinstance(each, Entry)]
    reading.genres.update(each for each in found if isinstance(each, GenreChoice))
    reading.skipped += [each for each in found if isinstance(each, Skipped)]


def _read_table(text: str, path: PurePosixPath, layout: Layout) -> Iterator[Line]:
    lower_path = PurePosixPath(str(path).lower())
    rows = table.read_rows(text, str(path), layout.signature, layout.columns)
    layout.check(rows)
    for row in rows:
        try:
            if row.fault:
                raise BadRow(row.fault)
            entry = layout.entry(row, lower_path)
            yield entry._replace(name=entry.name.checked()) if isinstance(entry, Entry) else entry
        except BadRow as error:
            yield Skipped(Name(row["title"] or ""), f"Line {row.line} of {path}: {error}.")


def _one_for_each_film(entries: list[Entry]) -> list[Entry]:
    has_ratings = any(entry.feedback.stars and not entry.from_diary for entry in entries)
    mentions = defaultdict(list)
    for name, feedback, television, from_diary, _ in entries:
        counted = (
            DatedFeedback.watched(feedback.updated_at) if from_diary and has_ratings else feedback
        )
        mentions[name, television].append(counted)
    return [Entry(name, combine(feedback), tv) for (name, tv), feedback in mentions.items()]


def _why_empty(reading: Reading) -> str:
    if reading.skipped:
        return f"None of it could be imported. {reading.skipped[0].reason}"
    return "It lists no films." if reading.services else UNKNOWN
