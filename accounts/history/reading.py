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
class ParsedUpload:
    services: set[str] = field(default_factory=set)
    entries: list[Entry] = field(default_factory=list)
    genres: dict[str, bool] = field(default_factory=dict)  # whether each is banned
    skipped: list[Skipped] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.entries) + len(self.genres) + len(self.skipped)


def read(file_name: str, upload: bytes, progress: Progress = silent) -> ParsedUpload:
    """Raises Unreadable if nothing in it can be imported."""
    files.check(upload)
    parsed_upload = ParsedUpload()
    if not files.is_archive(upload):
        _add(parsed_upload, PurePosixPath(file_name), upload)
    else:
        for path, content, done in files.unpack(upload):
            progress("Reading the file", done)
            try:
                _add(parsed_upload, path, content)
            except NotHistory:
                parsed_upload.left_out.append(str(path))
            except Unreadable as error:
                parsed_upload.skipped.append(Skipped(Name(str(path)), str(error)))
            if parsed_upload.size > files.MOST_ROWS:
                raise Unreadable(files.TOO_MANY_ROWS)
    parsed_upload.entries = _one_for_each_film(parsed_upload.entries)
    parsed_upload.skipped = list(dict.fromkeys(parsed_upload.skipped))
    if parsed_upload.size > files.MOST_FILMS:
        raise Unreadable(f"It names more than {files.MOST_FILMS:,} films. Import it in parts.")
    if not (parsed_upload.entries or parsed_upload.genres):
        raise Unreadable(_why_empty(parsed_upload))
    return parsed_upload


def _add(parsed_upload: ParsedUpload, path: PurePosixPath, content: bytes) -> None:
    try:
        text = open_text(io.BytesIO(content)).read().replace("\0", " ")
    except UnicodeError:
        raise Unreadable(f"{path}: {MIXED_ENCODINGS}.") from None
    for layout in LAYOUTS:
        if (parsed := layout.read(text, path)) is not None:
            parsed_upload.services.add(layout.service)
            parsed_upload.entries += [each for each in parsed if isinstance(each, Entry)]
            parsed_upload.genres.update(each for each in parsed if isinstance(each, GenreChoice))
            parsed_upload.skipped += [each for each in parsed if isinstance(each, Skipped)]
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


def _why_empty(parsed_upload: ParsedUpload) -> str:
    if parsed_upload.skipped:
        return f"None of it could be imported. {parsed_upload.skipped[0].reason}"
    return "It lists no films." if parsed_upload.services else UNKNOWN
