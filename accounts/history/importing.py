"""The work of an import. Nothing is written until the end, when everything is."""

from accounts.history import applying, genres
from accounts.history.entries import TELEVISION, Entry, Name, Skipped, Unreadable
from accounts.history.matching import Found, Matcher, settle_rivals
from accounts.history.reading import Reading, read
from accounts.models import HistoryImport, ImportedFilm
from catalog.snapshot import catalogue_snapshot
from catalog.text.genres import GENRES
from jobs.attempt import Attempt, JobFailedError

Status = ImportedFilm.Status
READ, MATCHED = 0.2, 0.8


def perform(job: HistoryImport, attempt: Attempt) -> None:
    stored = HistoryImport.objects.filter(pk=job.pk)
    attempt.progress("Reading the file", 0)
    try:
        reading = read(
            job.file_name,
            bytes(job.upload),
            lambda stage, done: attempt.progress(stage, done * READ),
        )
    except Unreadable as error:
        stored.update(upload=b"")
        raise JobFailedError(str(error)) from error
    _skip_unknown_genres(reading)
    rows = _rows(job, reading, _match(reading.entries, attempt))
    attempt.progress("Saving your films", MATCHED)
    with attempt.finishing():
        applying.lock(job.member_id)
        _repeat_choices(job, rows)
        applying.apply(job.member_id, rows)
        service = " and ".join(sorted(reading.services))
        added = genres.add(job.member_id, reading.genres)
        stored.update(upload=b"", service=service, left_out=reading.left_out, genres=added)


def _skip_unknown_genres(reading: Reading) -> None:
    if strange := reading.genres.keys() - set(GENRES):
        for genre in sorted(strange - set(catalogue_snapshot().genres)):
            del reading.genres[genre]
            reading.skipped.append(Skipped(Name(genre), "This site has no such genre."))


def _match(entries: list[Entry], attempt: Attempt) -> dict[Name, Found]:
    matcher, found = Matcher(), {}
    for place, entry in enumerate(entries):
        attempt.progress("Finding the films", READ + (MATCHED - READ) * place / len(entries))
        # Some catalogues hold a few miniseries, but a series is never the film of its name.
        if match := (matcher.by_id if entry.television else matcher.find)(entry.name):
            found[entry.name] = match
    return settle_rivals(found)


def _rows(job: HistoryImport, reading: Reading, found: dict[Name, Found]) -> list[ImportedFilm]:
    def row(name: Name, **outcome: object) -> ImportedFilm:
        named = {part: value for part, value in name._asdict().items() if value}
        return ImportedFilm(source=job, named=named, **outcome)

    rows, skipped = [], list(reading.skipped)
    for entry in reading.entries:
        if match := found.get(entry.name):
            status = Status.CHOICE if match.ids else Status.WAITING
            outcome = {"status": status, "film_id": match.film_id, "offered": match.ids}
            rows.append(row(entry.name, feedback=entry.feedback.as_json(), **outcome))
        else:
            skipped.append(Skipped(entry.name, TELEVISION))
    return rows + [row(name, status=Status.SKIPPED, reason=reason) for name, reason in skipped]


def _repeat_choices(job: HistoryImport, rows: list[ImportedFilm]) -> None:
    """A member is asked about each name only once."""
    chosen = ImportedFilm.objects.filter(source__member=job.member_id, chosen=True)
    answers = {earlier.name: earlier for earlier in chosen}
    for row in rows:
        answer = answers.get(row.name) if row.status == Status.CHOICE else None
        if answer and row.film_id is None and answer.status != Status.CHOICE:
            row.film_id, row.status, row.chosen = answer.film_id, Status.WAITING, True
