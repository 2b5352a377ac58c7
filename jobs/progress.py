"""How long jobs say where they are, and how a terminal shows it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[str, float], None]  # a stage, and the fraction of that stage that is done


def silent(stage: str, fraction: float) -> None:
    """Report to nobody."""


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Draw one bar per stage on standard error."""
    # Imported here, to spare web processes.
    from rich.console import Console
    from rich.progress import BarColumn, TaskID, TaskProgressColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bars

    label = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    stages: dict[str, TaskID] = {}
    with Bars(*columns, console=Console(stderr=True), redirect_stdout=False) as bars:

        def report(stage: str, fraction: float) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage, total=1)
            bars.update(stages[stage], completed=fraction)

        yield report
