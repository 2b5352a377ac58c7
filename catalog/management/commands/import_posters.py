from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from catalog import scheduling
from catalog.management.foreground import run_here, update_here
from catalog.models import Import, Sources, Update
from catalog.posters.addresses import withheld
from jobs.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = "Store posters from a folder or ZIP, or else fetch those on allowed hosts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", nargs="?", type=Path, help="a folder or ZIP of images")

    def handle(self, *args: Any, source: Path | None, **options: Any) -> None:
        if source:
            job = Import(kind=Import.Kind.POSTERS, source=str(source.absolute()))
            self.stdout.write(run_here(scheduling.open_import(job)))
            return
        self.stdout.write(update_here([Update.Step.POSTERS]))
        if count := withheld(Sources.current()).count():
            self.stdout.write(
                f"Listed on hosts that are not allowed: {count:,}. "
                "catalogue_sources --poster-hosts allows them."
            )
