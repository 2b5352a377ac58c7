from __future__ import annotations

import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from catalog import scheduling
from catalog.admin.source_forms import HIGHEST_MARKS
from catalog.importing.published import PUBLISHED
from catalog.management.foreground import run_here
from catalog.models import Import
from jobs.commands import DatabaseCommand

NAMES = ", ".join([*PUBLISHED, "starter"])


class Command(DatabaseCommand):
    help = "Replace the community ratings with a data set, and merge its films into the catalogue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", help=f"a folder, a ZIP, or one of {NAMES}")
        parser.add_argument(
            "--scale",
            type=int,
            choices=HIGHEST_MARKS,
            help="the highest mark in your own ratings.csv (default: 5)",
        )
        parser.add_argument(
            "--accept-terms", action="store_true", help="download without asking at a terminal"
        )
        parser.add_argument(
            "--no-retrain", action="store_false", dest="retrain", help="queue no training"
        )

    def handle(self, *args: Any, source: str, scale: int | None, **options: Any) -> None:
        job = Import(source=source, highest_mark=scale, retrain=options["retrain"])
        if source == "starter":
            job.kind = Import.Kind.STARTER
        elif Path(source).exists():
            job.kind, job.source = Import.Kind.FILES, str(Path(source).absolute())
        elif source in PUBLISHED:
            job.kind = Import.Kind.PUBLISHED
            self.show_terms(PUBLISHED[source].terms, options["accept_terms"])
        else:
            raise CommandError(f"{source}: no such file or folder, and not one of {NAMES}.")
        if scale and job.kind != Import.Kind.FILES:
            raise CommandError(f"{source} has its own scale; leave out --scale.")
        self.stdout.write(run_here(scheduling.open_import(job)))

    def show_terms(self, terms: str, accepted: bool) -> None:
        self.stdout.write(terms)
        if accepted or not sys.stdin.isatty():
            return
        if input("Accept these terms? [y/N] ").strip().lower() not in ("y", "yes"):
            raise CommandError("The terms were not accepted. Nothing was changed.")
