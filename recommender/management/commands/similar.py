from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jobs.progress import Progress
from recommender.management.scoring_command import Rows, ScoringCommand, list_length

if TYPE_CHECKING:
    from recommender.serving.batch import Batch


class Command(ScoringCommand):
    help = "Prints the similar films that a guest sees on the page of each film in a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--films", type=Path, required=True, help="CSV with a movieId column.")
        parser.add_argument("--top", type=int, default=10, help="How many for each film.")

    def rows(self, batch: "Batch", progress: Progress, **options: Any) -> Rows:
        return batch.similar_films(options["films"], list_length(options["top"]), progress)
