import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection
from django.utils import timezone

from recsite.ops import backups


class Command(BaseCommand):
    help = "Returns the site to a backup. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a file made by the backup command")
        parser.add_argument(
            "--replace", action="store_true", help="replace the present data, having saved it"
        )

    def handle(self, *args: Any, path: Path, replace: bool, **options: Any) -> None:
        backups.require_default_installation()
        if not path.is_file():
            raise CommandError(f"{path} is not a file. Name a ZIP that the backup command made.")
        name = f"before-restore-{timezone.localtime():%Y-%m-%d-%H%M%S-%f}.zip"
        set_aside = settings.MATINEE_HOME / name
        try:
            held_a_site = bool(connection.introspection.table_names())
            if held_a_site and not replace:
                raise CommandError(f"{settings.MATINEE_HOME} already holds a site. Add --replace.")
            with backups.unpacked(path) as folder:
                secret = folder / backups.SECRET
                new_secret = secret.exists() and secret.read_text().strip() != settings.SECRET_KEY
                backups.restore(folder, set_aside if held_a_site else None)
        except OSError as error:
            raise CommandError(f"{path} was not restored: {error}") from error
        except (DatabaseError, sqlite3.DatabaseError) as error:
            fix = "Set MATINEE_HOME to a new folder, and restore into that."
            raise CommandError(f"The present database cannot be used: {error}. {fix}") from error
        finally:
            if set_aside.exists():
                self.stdout.write(f"The present data is saved in {set_aside}.")
        self.stdout.write(f"Restored {path} into {settings.MATINEE_HOME}.")
        if held_a_site and new_secret:
            self.stdout.write("If the site is running, restart it to take up the backup's secret.")
