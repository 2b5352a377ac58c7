from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from accounts.history import files, uploads
from accounts.history.entries import Unreadable
from accounts.links import absolute_url
from accounts.management.member_command import MemberCommand
from accounts.models import HistoryImport, ImportedFilm
from jobs import running
from jobs.models import State
from jobs.progress import progress_bars

Status = ImportedFilm.Status
MOST_LISTED = 20


class Command(MemberCommand):
    help = "Imports a member's export from Letterboxd, IMDb, Trakt, MovieLens or Matinee."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path, help="a ZIP, CSV or JSON file")

    def handle(self, *, username: str, file: Path, **options: Any) -> None:
        try:
            with file.open("rb") as stream:
                upload = stream.read(files.LARGEST_FILE + 1)
            job = uploads.new_import(self.member(username), file.name, upload)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from None
        except Unreadable as error:
            raise CommandError(f"{file}: {error}") from None
        with progress_bars() as progress:
            running.run(HistoryImport, job.pk, lambda _, done: progress("Importing", done))
            progress("Importing", 1)
        job.refresh_from_db()
        if job.state != State.DONE:
            raise CommandError(f"{file}: {job.error or 'A worker took the import over.'}")
        self._report(job)

    def _report(self, job: HistoryImport) -> None:
        counts = uploads.counts(job)
        self.stdout.write(
            f"From {job.service}; opinions added or changed: {counts['changed_films']:,}"
        )
        for label, effect in [("Restored", "restored"), ("Kept as newer", "overruled")]:
            if count := counts[f"{effect}_films"]:
                self.stdout.write(f"{label}: {count:,}")
        for status in Status:
            self.stdout.write(f"{status.label}: {counts[status]:,}")
        for row in job.films.exclude(reason="")[:MOST_LISTED]:
            self.stdout.write(f"  {row}: {row.reason}" if str(row) else f"  {row.reason}")
        page = absolute_url(job.get_absolute_url())
        self.stdout.write(f"{job.member} can review or undo it at {page}")
