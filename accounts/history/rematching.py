"""Matches the films that imports could not, once the catalogue has them."""

from collections.abc import Iterator

from django.db import transaction

from accounts import timelines
from accounts.history import applying
from accounts.history.entries import Name
from accounts.history.matching import BY_ID, FilmFinder, FoundFilms, ask_about_disputed_films
from accounts.models import ImportedFilm, Rematch
from catalog.signals import Wanted
from jobs import running
from jobs.attempt import Attempt
from jobs.models import UNFINISHED, State
from jobs.queueing import enqueue

Status = ImportedFilm.Status


def wanted_films(**kwargs: object) -> Iterator[Wanted]:
    waiting = ImportedFilm.objects.filter(status=Status.WAITING).values_list("named", flat=True)
    for name in (Name(**named) for named in waiting):
        yield Wanted(name.title, name.year, name.imdb_id, name.tmdb_id)


def request_rematch(**kwargs: object) -> None:
    """One that is running may have read the catalogue too early, so only a queued one will do."""
    if ImportedFilm.unmatched().exists() and not Rematch.objects.filter(state=State.QUEUED):
        Rematch.objects.exclude(UNFINISHED).delete()
        enqueue(Rematch())


def catch_up() -> None:
    """Does a queued rematch here, for commands, which cannot count on a worker."""
    for job in Rematch.objects.filter(state=State.QUEUED):
        running.run(Rematch, job.pk)


def perform(job: Rematch, attempt: Attempt) -> None:
    finder = FilmFinder()
    unmatched = ImportedFilm.unmatched()
    members = set(unmatched.values_list("source__member", flat=True))
    for place, member_id in enumerate(members):
        attempt.progress("Finding the films", place / len(members))
        own = unmatched.filter(source__member=member_id)
        # Matching is slow, so it is done before the lock is taken.
        found = ask_about_disputed_films(
            {row.name: finder.find(row.name, row.offered) for row in own}
        )
        if news := {name: match for name, match in found.items() if match.ids}:
            with transaction.atomic():
                timelines.lock(member_id)
                rows = [_updated(row, news[row.name]) for row in own.all() if row.name in news]
                applying.apply(member_id, rows)


def _updated(row: ImportedFilm, match: FoundFilms) -> ImportedFilm:
    is_declined = row.chosen and match.film_id in row.offered
    if match.film_id and not is_declined and (row.status == Status.WAITING or match.doubt == BY_ID):
        row.film_id = match.film_id
    elif new := [film_id for film_id in match.ids if film_id not in row.offered]:
        row.status, row.offered = Status.CHOICE, [*row.offered, *new]
    return row
