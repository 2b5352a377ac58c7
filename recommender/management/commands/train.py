from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.core.management import CommandError
from rich.console import Console
from rich.table import Column, Table

from jobs.attempt import Watcher
from jobs.commands import DatabaseCommand
from jobs.models import State
from jobs.progress import Progress, progress_bars, silent
from recommender.engine.recipes import DEFAULT, RECIPES
from recommender.models import TrainingRun
from recommender.training.foreground import train_now


class Command(DatabaseCommand):
    help = "Trains a model in the foreground and makes it live, unless it is held back."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--recipe", choices=list(RECIPES), default=DEFAULT)

    def handle(self, *args: Any, recipe: str, verbosity: int, **options: Any) -> None:
        try:
            with progress_bars() if verbosity else nullcontext(silent) as draw:
                run = train_now(recipe, stage_by_stage(draw))
        except KeyboardInterrupt:
            raise CommandError("Interrupted. The live model is unchanged.") from None
        if run.state == State.FAILED:
            raise CommandError(f"{run} failed, and the live model is unchanged: {run.error}")
        if run.state != State.DONE:
            raise CommandError(f"{run} stalled here and was handed to a worker. See it in admin.")
        if verbosity:
            self.report(run)

    def report(self, run: TrainingRun) -> None:
        table = Table(
            "Held-out", Column("NDCG", justify="right"), Column("RMSE", justify="right"), box=None
        )
        for row in run.quality:
            figures = (row["ndcg"], row["rmse"])
            table.add_row(row["label"], *("-" if x is None else f"{x:.4f}" for x in figures))
        console = Console(markup=False)
        with console.capture() as captured:
            console.print(table)
        if run.quality:
            self.stdout.write(captured.get())
        for line in run.hit_rates():
            self.stdout.write(line)
        trained = f"{run} learned from {run.ratings:,} ratings by {run.viewers:,} viewers"
        if run.held_back:
            self.stdout.write(f"{trained} and was held back. {run.held_back}")
            self.stdout.write("To serve it all the same, make it live in admin.")
        else:
            self.stdout.write(f"{trained} and is live.")


def stage_by_stage(draw: Progress) -> Watcher:
    """One bar for the whole run, over one for each stage, which fills as the next begins."""
    current = ""

    def watch(stage: str, fraction: float) -> None:
        nonlocal current
        draw("Training", fraction)
        if current not in ("", stage):
            draw(f"  {current}", 1)
        current = stage
        draw(f"  {stage}", float(fraction == 1))

    return watch
