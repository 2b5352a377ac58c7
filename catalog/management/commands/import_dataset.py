import sys
from argparse import ArgumentParser
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from catalog import scheduling
from catalog.admin.source_forms import HIGHEST_MARKS
from catalog.importing.consent import Consent
from catalog.importing.published import PUBLISHED
from catalog.importing.starter import STARTER_NAME
from catalog.management.foreground import run_here
from catalog.models import CommunitySet, Film, Import
from jobs.commands import DatabaseCommand

NAMES = ", ".join([*PUBLISHED, "starter"])


class Command(DatabaseCommand):
    help = "Add a data set's films to the catalogue, and make its ratings the community's."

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
        ratings = parser.add_mutually_exclusive_group()
        ratings.add_argument(
            "--replace-ratings", action="store_true", help="remove the current ratings unasked"
        )
        ratings.add_argument(
            "--films-only", action="store_true", help="keep the current ratings, and not the set's"
        )
        parser.add_argument(
            "--remove-other-films",
            action="store_true",
            help="remove the films that the set lacks, unless they are in use or your own",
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
        consent = _consent(options)
        job.consent = asdict(consent)
        report = run_here(scheduling.open_import(job))
        while question := job.question:
            if not (sys.stdin.isatty() and _agrees(f"{question['text']}\nReplace the ratings?")):
                scheduling.decline_import(job)
                raise CommandError(
                    f"{question['text']} Nothing was changed. "
                    "Add --replace-ratings to agree, or --films-only to keep the ratings."
                )
            scheduling.reopen_import(job, replace(consent, replaces=question["replaces"]))
            report = run_here(job)
        self.stdout.write(report)

    def show_terms(self, terms: str, accepted: bool) -> None:
        self.stdout.write(terms)
        if not accepted and sys.stdin.isatty() and not _agrees("Accept these terms?"):
            raise CommandError("The terms were not accepted. Nothing was changed.")


def _consent(options: dict[str, Any]) -> Consent:
    current = CommunitySet.current() or CommunitySet()
    # A script that sets up a site cannot be asked, and the starter can always be loaded again.
    may_go = options["replace_ratings"] or (current.name == STARTER_NAME and not sys.stdin.isatty())
    return Consent(
        replaces=current.fingerprint if may_go else "",
        most_removed=Film.objects.count() if options["remove_other_films"] else 0,
        films_only=options["films_only"],
    )


def _agrees(question: str) -> bool:
    return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
