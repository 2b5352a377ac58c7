"""What `evaluate` and `tune` share: the choice of ratings, and of how to split them."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from catalog.datasets import RatingScale
from catalog.tables import BadInput
from jobs.commands import DatabaseCommand
from jobs.progress import Progress, progress_bars, silent
from recommender.engine.errors import BadExperiment, CannotTrain
from recommender.lab import evaluating, sources


class ExperimentCommand(DatabaseCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("source", nargs="?", type=Path, help="a folder or ZIP (default: the site's ratings)")
        add(
            "--scale",
            type=int,
            choices=(5, 10, 20, 100),
            help="the highest mark in your own ratings.csv (default: 5)",
        )
        add("--viewers", type=at_least(1), metavar="N", help="use only N viewers, drawn at random")
        add(
            "--split",
            choices=evaluating.SPLITS,
            help="hide random folds, stretches of the file, the newest ratings, or whole viewers",
        )
        add("--folds", type=at_least(2), default=5, metavar="K", help="hide 1/K (default: 5)")
        add("--seed", type=at_least(0), default=0, help="for random choices (default: 0)")

    def experiment(self, progress: Progress, options: dict[str, Any]) -> str:
        """Returns what to print."""
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            with progress_bars() if options["verbosity"] else nullcontext(silent) as progress:
                outcome = self.experiment(progress, options)
        except (BadInput, BadExperiment, CannotTrain) as error:
            raise CommandError(error) from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted. Nothing was changed.") from None
        self.stdout.write(outcome)

    def read(self, progress: Progress, options: dict[str, Any]) -> sources.Source:
        path, highest, viewers = options["source"], options["scale"], options["viewers"]
        if path:
            scale = RatingScale(highest / 10, highest) if highest else None
            source = sources.from_files(path, scale, progress)
        elif highest:
            raise BadExperiment("The site's ratings are in stars; leave out --scale.")
        else:
            self.check_migrations()
            source = sources.from_site()
        return source.sampled(viewers, options["seed"]) if viewers else source


def at_least(lowest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if int(text) < lowest:
            raise ArgumentTypeError(f"must be at least {lowest}")
        return int(text)

    return number
