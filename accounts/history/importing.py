"""The work of an import. Nothing is written until the end, when everything is."""

import hashlib
from dataclasses import replace

from django.db.models import F

from accounts import timelines
from accounts.feedback import agree
from accounts.history import applying, genres, uploads
from accounts.history.entries import TELEVISION, Entry, Name, Skipped, Unreadable
from accounts.history.matching import FilmFinder, FoundFilms, ask_about_disputed_films
from accounts.history.reading import ParsedUpload, read
from accounts.models import HistoryImport, ImportedFilm
from catalog.snapshot import catalogue_snapshot
from catalog.text.genres import GENRES
from jobs.attempt import Attempt, JobFailedError
from jobs.models import State

Status = ImportedFilm.Status
READ, MATCHED = 0.2, 0.8


def perform(job: HistoryImport, attempt: Attempt) -> None:
    try:
        attempt.progress("Reading the file", 0)
        parsed_upload = read(
            job.file_name,
            bytes(job.upload),
            lambda stage, done: attempt.progress(stage, done * READ),
        )
        _skip_unknown_genres(parsed_upload)
        rows = _rows(job, parsed_upload, _match(job, parsed_upload.entries, attempt))
        attempt.progress("Saving your films", MATCHED)
        with attempt.finishing():
            _save(job, parsed_upload, rows)
    except Unreadable as error:
        HistoryImport.objects.filter(pk=job.pk).update(upload=b"")
        raise JobFailedError(str(error)) from error


def _save(job: HistoryImport, parsed_upload: ParsedUpload, rows: list[ImportedFilm]) -> None:
    """An earlier import of the same history is replaced, and this one takes its place in line."""
    timelines.lock(job.member_id)
    digest, size = _digest(parsed_upload), uploads.size_of(rows, parsed_upload.left_out)
    others = uploads.imports_of(job.member).filter(state=State.DONE).exclude(pk=job.pk)
    uploads.check_room(others.exclude(digest=digest), size)
    earlier = others.filter(digest=digest).first()
    _repeat_choices(job, rows)
    if earlier:
        _repeat_matches(earlier, rows)
    with genres.replaying(job.member_id) as own:
        HistoryImport.objects.filter(pk=job.pk).update(
            upload=b"",
            service=" and ".join(sorted(parsed_upload.services)),
            left_out=parsed_upload.left_out,
            genres={
                name: banned for name, banned in parsed_upload.genres.items() if name not in own
            },
            digest=digest,
            size=size,
            finished_at=earlier.finished_at if earlier else F("finished_at"),
        )
        applying.apply(job.member_id, rows, replacing=earlier)


def _digest(parsed_upload: ParsedUpload) -> str:
    """The same whatever the file is called, and however it is ordered or packed."""
    films = (f"{each.name!r} {each.feedback.as_json()}" for each in parsed_upload.entries)
    lines = sorted([*films, *map(repr, parsed_upload.genres.items())])
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def _skip_unknown_genres(parsed_upload: ParsedUpload) -> None:
    if strange := parsed_upload.genres.keys() - set(GENRES):
        for genre in sorted(strange - set(catalogue_snapshot().genres)):
            del parsed_upload.genres[genre]
            parsed_upload.skipped.append(Skipped(Name(genre), "This site has no such genre."))


def _match(job: HistoryImport, entries: list[Entry], attempt: Attempt) -> dict[Name, FoundFilms]:
    finder, found = FilmFinder(), {}
    for place, entry in enumerate(entries):
        attempt.progress("Finding the films", READ + (MATCHED - READ) * place / len(entries))
        # Some catalogues hold a few miniseries, but a series is never the film of its name.
        if match := (finder.by_id if entry.television else finder.find)(entry.name):
            found[entry.name] = match
    # A film that an earlier import gave to one Letterboxd address is not another address's.
    earlier = ImportedFilm.objects.filter(source__member=job.member_id, named__has_key="address")
    taken = {
        row.name: FoundFilms([row.film_id]) for row in earlier.only("named", "film") if row.film_id
    }
    return ask_about_disputed_films(taken | found)


def _rows(
    job: HistoryImport, parsed_upload: ParsedUpload, found: dict[Name, FoundFilms]
) -> list[ImportedFilm]:
    def row(name: Name, **outcome: object) -> ImportedFilm:
        named = {part: value for part, value in name._asdict().items() if value}
        return ImportedFilm(source=job, named=named, **outcome)

    rows, skipped = [], list(parsed_upload.skipped)
    for entry in parsed_upload.entries:
        if match := found.get(entry.name):
            status = Status.CHOICE if match.ids else Status.WAITING
            outcome = {"status": status, "film_id": match.film_id, "offered": match.ids}
            feedback, note = entry.feedback, entry.note
            if not agree(feedback.thumb, feedback.stars):
                thumb = "like" if feedback.thumb > 0 else "dislike"
                note += f" The {thumb} was not kept: it contradicts {feedback.stars:g} out of 5."
                feedback = replace(feedback, thumb=0)
            rows.append(
                row(entry.name, feedback=feedback.as_json(), reason=note.strip(), **outcome)
            )
        else:
            skipped.append(Skipped(entry.name, TELEVISION))
    return rows + [row(name, status=Status.SKIPPED, reason=reason) for name, reason in skipped]


def _repeat_choices(job: HistoryImport, rows: list[ImportedFilm]) -> None:
    """A member is asked about each name only once, and corrects each match only once."""
    chosen = ImportedFilm.objects.filter(source__member=job.member_id, chosen=True)
    answers = {earlier.name: earlier for earlier in chosen.exclude(status=Status.CHOICE)}
    for row in rows:
        answer = answers.get(row.name) if row.status != Status.SKIPPED else None
        if answer and (answer.film_id or set(row.offered) <= set(answer.offered)):
            row.film_id, row.offered = answer.film_id, answer.offered
            row.status, row.chosen = Status.WAITING, True


def _repeat_matches(earlier: HistoryImport, rows: list[ImportedFilm]) -> None:
    matched = {row.name: row for row in earlier.films.filter(status=Status.MATCHED)}
    for row in rows:
        if row.status != Status.SKIPPED and (same := matched.get(row.name)):
            row.film_id, row.matched_at = same.film_id, same.matched_at
