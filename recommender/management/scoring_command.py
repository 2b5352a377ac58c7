import csv
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import CommandError
from threadpoolctl import threadpool_limits

from jobs.commands import DatabaseCommand
from jobs.progress import Progress, progress_bars
from recommender.serving.live import live_model

if TYPE_CHECKING:
    from recommender.serving.batch import Batch

Rows = Iterable[Sequence[object]]
LONGEST_LIST = 1000


def add_histories(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--histories",
        type=Path,
        required=True,
        help="CSV of userId,movieId,rating,timestamp; each userId's rows are scored alone.",
    )


def list_length(top: int) -> int:
    if not 1 <= top <= LONGEST_LIST:
        raise CommandError(f"--top must be from 1 to {LONGEST_LIST}.")
    return top


class ScoringCommand(DatabaseCommand):
    """Puts a file's questions to the live model, and prints a CSV table."""

    requires_system_checks: list[str] = []  # They would load every page and the API.

    def rows(self, batch: "Batch", progress: Progress, **options: Any) -> Rows:
        """The header comes first."""
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        # These load pandas, which --help can do without.
        from catalog.tables import BadInput
        from recommender.serving.batch import Batch

        live = live_model()
        if live.run_id is None:
            self.stderr.write("No model is trained yet: using genres and popularity alone.")
        try:
            # One history's sums are too small to gain from threads.
            with progress_bars() as progress, threadpool_limits(1):
                rows = list(self.rows(Batch(live.model), progress, **options))
        except BadInput as error:
            raise CommandError(error) from error
        csv.writer(self.stdout, lineterminator="\n").writerows(rows)
