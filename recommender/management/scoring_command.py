import csv
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from threadpoolctl import threadpool_limits

from catalog.progress import Progress, progress_bars
from catalog.tables import BadInput
from jobs.commands import DatabaseCommand
from recommender.engine.model import Model
from recommender.live import live_model


class ScoringCommand(DatabaseCommand):
    """Scores a file of histories with the live model, and prints a CSV table."""

    columns: Sequence[str]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--histories",
            type=Path,
            required=True,
            help="CSV of userId,movieId,rating,timestamp; each userId's rows are scored alone.",
        )

    def rows(self, model: Model, progress: Progress, **options: Any) -> Iterable[Sequence[object]]:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        live = live_model()
        if live.run_id is None:
            self.stderr.write("No model is trained yet: using genres and popularity alone.")
        try:
            # One history's sums are too small to gain from threads.
            with progress_bars() as progress, threadpool_limits(1):
                rows = list(self.rows(live.model, progress, **options))
        except BadInput as error:
            raise CommandError(error) from error
        csv.writer(self.stdout, lineterminator="\n").writerows([self.columns, *rows])
