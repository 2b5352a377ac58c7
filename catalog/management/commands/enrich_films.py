from argparse import ArgumentParser
from typing import Any

from catalog.management.foreground import positive, update_here
from catalog.models import Update
from jobs.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Fetch plots, people and other details from Wikimedia, the most rated films first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--limit", type=positive, help="stop after this many films")

    def handle(self, *args: Any, limit: int | None, **options: Any) -> None:
        self.stdout.write(update_here([Update.Step.DETAILS], limit))
