from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from typing import Any

from django.core.management import CommandError

from catalog.genres import canonical_genres
from catalog.progress import Progress
from catalog.shelf import current_shelf
from recommender.batch import PICK_COLUMNS, Batch
from recommender.engine.model import Model
from recommender.management.scoring_command import ScoringCommand

LONGEST_LIST = 1000


class Command(ScoringCommand):
    help = "Prints the home page's top picks, with their reasons, for each history in a file."
    columns = PICK_COLUMNS

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--top", type=int, default=10, help="How many picks for each history.")
        parser.add_argument("--genres", default="", help="Preferred genres, such as Action,Crime.")

    def rows(self, model: Model, progress: Progress, **options: Any) -> Iterable[Sequence[object]]:
        if not 1 <= options["top"] <= LONGEST_LIST:
            raise CommandError(f"--top must be from 1 to {LONGEST_LIST}.")
        genres, known = canonical_genres(options["genres"].split(",")), current_shelf().genres
        if unknown := [genre for genre in genres if genre not in known]:
            raise CommandError(f"No film is of the genre {unknown[0]}. Try: {', '.join(known)}.")
        return Batch(model, options["histories"], genres).picks(options["top"], progress)
