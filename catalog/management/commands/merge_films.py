from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from catalog.management.foreground import positive
from catalog.merging import MergeError, merge_films
from jobs.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Merge one film into another, with its opinions and ratings. It cannot be undone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("duplicate", type=positive, help="the number in the film's address")
        parser.add_argument("--into", type=positive, required=True, help="the film that stays")

    def handle(self, *args: Any, duplicate: int, into: int, **options: Any) -> None:
        try:
            kept = merge_films(duplicate_id=duplicate, kept_id=into)
        except MergeError as error:
            raise CommandError(str(error)) from None
        self.stdout.write(f"Merged film {duplicate} into {kept}.")
