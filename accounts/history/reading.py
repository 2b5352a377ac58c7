"""Recognises an upload, and reads it into one entry for each film."""

import io
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from accounts.history import files
from accounts.history.dated_feedback import DatedFeedback, combine
from accounts.history.entries import (
    NOT_AN_EXPORT,
    Entry,
    GenreChoice,
    Name,
    NotHistory,
    Skipped,
    Unreadable,
    with_addresses,
)
from accounts.history.layouts import LAYOUTS
from catalog.tables.cells import open_text
from catalog.tables.errors import MIXED_ENCODINGS
from jobs.progress import Progress, silent

UNKNOWN = f"{NOT_AN_EXPORT} A table of your own needs a header such as Title,Year,Rating."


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
    try:
        text = open_text(io.BytesIO(content)).read().replace("\0", " ")
    except UnicodeError:
        raise Unreadable(f"{path}: {MIXED_ENCODINGS}.") from None
    for layout in LAYOUTS:
        if (parsed := layout.read(text, path)) is not None:
            reading.services.add(layout.service)
            reading.entries += [each for each in parsed if isinstance(each, Entry)]
            reading.genres.update(each for each in parsed if isinstance(each, GenreChoice))
            reading.skipped += [each for each in parsed if isinstance(each, Skipped)]
            return
    raise NotHistory(UNKNOWN)


def _one_for_each_film(entries: list[Entry]) -> list[Entry]:
    addressed = with_addresses(entry.name for entry in entries)
    rated = {entry.name for entry in entries if entry.feedback.stars and not entry.from_diary}
    mentions, notes = defaultdict(list), dict[Name, str]()
    for name, feedback, television, from_diary, note in entries:
        if from_diary:
            meant = addressed.get(name, [name])
            if not rated.isdisjoint(meant):
                feedback = DatedFeedback.watched(feedback.updated_at)
            if len(meant) == 1:
                name = meant[0]
            elif not feedback.stars:
                continue  # It cannot say which namesake it means, and other files list them all.
        mentions[name, television].append(feedback)
        notes[name] = notes.get(name) or note
    return [Entry(n, combine(own), tv, note=notes[n]) for (n, tv), own in mentions.items()]


def _why_empty(reading: Reading) -> str:
    if reading.skipped:
        return f"None of it could be imported. {reading.skipped[0].reason}"
    return "It lists no films." if reading.services else UNKNOWN
