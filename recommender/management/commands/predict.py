from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jobs.progress import Progress
from recommender.management.scoring_command import Rows, ScoringCommand, add_histories

if TYPE_CHECKING:
    from recommender.serving.batch import Batch


class Command(ScoringCommand):
    help = "Prints the predicted stars for pairs of a history and a film."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_histories(parser)
        parser.add_argument(
            "--pairs",
            type=Path,
            required=True,
            help="CSV of userId,movieId,timestamp; with no timestamp, the stars are a card's.",
        )

    def rows(self, batch: "Batch", progress: Progress, **options: Any) -> Rows:
        return batch.predictions(options["histories"], options["pairs"], progress)
