from __future__ import annotations

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from catalog.datasets import Dataset, Scale, read_dataset
from catalog.importing import import_dataset
from catalog.progress import Progress, progress_bars
from catalog.starter import HOW_TO_INSTALL, starter_is_installed
from catalog.tables import BadInput
from jobs.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Replace the community ratings with a data set, and merge its films into the catalogue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", help='a folder, a ZIP, or the word "starter"')
        parser.add_argument(
            "--scale",
            type=int,
            choices=(5, 10, 20, 100),
            help="the highest mark in your own ratings.csv (default: 5)",
        )

    def handle(self, *args: Any, source: str, scale: int | None, **options: Any) -> None:
        try:
            with progress_bars() as progress:
                dataset = _read(source, Scale(scale / 10, scale) if scale else None, progress)
                outcome = import_dataset(dataset, progress)
        except BadInput as error:
            raise CommandError(f"{error}. Nothing was changed.") from None
        community = outcome.community
        self.stdout.write(
            f"Imported {community.name}: {community.rating_count:,} ratings "
            f"by {community.rater_count:,} raters.\n"
            f"Films: {outcome.added:,} added, {outcome.merged:,} already here, "
            f"{outcome.removed:,} removed, {outcome.kept:,} kept from the old set.\n"
        )
        if community.credit:
            self.stdout.write(community.credit)
        self.stdout.write("Picks use the new ratings after the next training: manage.py train")


def _read(source: str, scale: Scale | None, progress: Progress) -> Dataset:
    if source != "starter":
        return read_dataset(source, scale=scale, progress=progress)
    if not starter_is_installed():
        raise BadInput(source, HOW_TO_INSTALL)
    from catalog.datasets.rdatasets import read_starter

    return read_starter()
