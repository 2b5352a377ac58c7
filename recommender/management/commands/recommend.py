from argparse import ArgumentParser
from typing import TYPE_CHECKING, Any

from django.core.management import CommandError

from catalog.snapshot import catalogue_snapshot
from catalog.text.genres import canonical_genres
from jobs.progress import Progress
from recommender.management.scoring_command import Rows, ScoringCommand, add_histories, list_length

if TYPE_CHECKING:
    from recommender.serving.batch import Batch


class Command(ScoringCommand):
    help = "Prints the home page's top picks, with their reasons, for each history in a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_histories(parser)
        parser.add_argument("--top", type=int, default=10, help="How many picks for each history.")
        parser.add_argument("--genres", default="", help="Preferred genres, such as Action,Crime.")

    def rows(self, batch: "Batch", progress: Progress, **options: Any) -> Rows:
        count = list_length(options["top"])
        genres, known = canonical_genres(options["genres"].split(",")), catalogue_snapshot().genres
        if unknown := [genre for genre in genres if genre not in known]:
            raise CommandError(f"No film is of the genre {unknown[0]}. Try: {', '.join(known)}.")
        return batch.picks(options["histories"], count, genres, progress)
