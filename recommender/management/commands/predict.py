from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from catalog.progress import Progress
from recommender.batch import PREDICTION_COLUMNS, Batch
from recommender.engine.model import Model
from recommender.management.scoring_command import ScoringCommand


class Command(ScoringCommand):
    help = "Prints the predicted stars for pairs of a history and a film."
    columns = PREDICTION_COLUMNS

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--pairs",
            type=Path,
            required=True,
            help="CSV of userId,movieId,timestamp; with no timestamp, the stars are a card's.",
        )

    def rows(self, model: Model, progress: Progress, **options: Any) -> Iterable[Sequence[object]]:
        return Batch(model, options["histories"]).predictions(options["pairs"], progress)
