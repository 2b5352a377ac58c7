from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from jobs.commands import DatabaseCommand
from recsite.ops import backups


class Command(DatabaseCommand):
    help = "Saves the database, files and secret in one ZIP. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a folder, or a new name ending in .zip")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        backups.require_default_installation()
        if path.suffix.lower() != ".zip":
            path /= f"matinee-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip"
        if path.exists():
            raise CommandError(f"{path} already exists. Name a new file, or a folder.")
        try:
            # Not its parents: a missing one may be a disk that is not mounted.
            path.parent.mkdir(mode=0o700, exist_ok=True)
            backups.back_up(path)
        except OSError as error:
            raise CommandError(f"{path} cannot be written: {error.strerror}.") from error
        self.stdout.write(f"Saved {path} ({filesizeformat(path.stat().st_size)}).")
