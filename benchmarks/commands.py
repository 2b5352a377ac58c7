"""Times the commands, from an empty site to a backup, each in a process of its own.

    python -m benchmarks.commands [SET...] [--keep FOLDER]

With no set it uses the starter. With a small set and a large one, the last column shows how time
and memory grow. This needs Linux.
"""

import argparse
import csv
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.scene import require_own_folder

LENGTHS = (5, 500, 5000)
HISTORIES, PAIRS_EACH = 100, 50


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # at the peak


def run(home: Path, *arguments: object) -> Cost:
    command = [sys.executable, "manage.py", *map(str, arguments)]
    environment = os.environ | {"MATINEE_HOME": str(home)}
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        child = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)  # Only this gives one child's own peak.
        seconds = time.perf_counter() - start
        if status:
            output.seek(0)
            sys.exit(f"{arguments[0]} failed:\n{output.read()[-4000:]}")
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e9)


def write_histories(home: Path, path: Path, length: int, seed: int) -> Path:
    """Made-up ratings of films that are drawn as often as they are rated."""
    with closing(sqlite3.connect(home / "matinee.sqlite3")) as database:
        query = "SELECT community_id, rating_count + 1 FROM catalog_film"
        ids, counts = np.array(database.execute(query).fetchall()).T
    if length > len(ids):
        sys.exit(f"A set needs at least {length:,} films, and this one has {len(ids):,}.")
    random = np.random.default_rng(seed)
    with path.open("w", newline="") as stream:
        table = csv.writer(stream)
        table.writerow(["userId", "movieId", "rating", "timestamp"])
        for label in range(HISTORIES):
            films = random.choice(ids, length, False, counts / counts.sum())
            stars = random.integers(2, 11, len(films)) / 2
            times = 1_500_000_000 + 30_000 * np.arange(len(films))
            table.writerows(zip([label] * len(films), films, stars, times, strict=True))
    return path


def costs(source: Path | str, scratch: Path) -> Iterator[tuple[str, Cost]]:
    home = scratch / "home"
    yield "migrate", run(home, "migrate")
    yield "import_dataset", run(home, "import_dataset", "--no-retrain", source)
    yield "train", run(home, "train")
    pairs = write_histories(home, scratch / "pairs.csv", PAIRS_EACH, seed=1)
    for length in LENGTHS:
        histories = write_histories(home, scratch / "histories.csv", length, seed=0)
        size = f"{HISTORIES} × {length:,}"
        yield f"recommend, {size}", run(home, "recommend", "--histories", histories)
        yield f"predict, {size}", run(home, "predict", "--histories", histories, "--pairs", pairs)
    yield "backup", run(home, "backup", scratch / "backup.zip")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="*", type=Path, default=["starter"])
    parser.add_argument("--keep", type=Path, help="where to leave the last set's trained site")
    options = parser.parse_args()

    require_own_folder()
    measured: dict[str, list[Cost]] = {}
    for source in options.sets:
        with tempfile.TemporaryDirectory(prefix="matinee-benchmark-") as scratch:
            for name, cost in costs(source, Path(scratch)):
                measured.setdefault(name, []).append(cost)
            if options.keep and source == options.sets[-1]:
                shutil.move(Path(scratch) / "home", options.keep)
    for name, own in measured.items():
        cells = [f"{cost.seconds:7.1f} s {cost.gigabytes:5.2f} GB" for cost in own]
        if len(own) > 1:
            cells.append("×{:.1f} ×{:.1f}".format(*np.divide(own[-1], own[0])))
        print(f"{name:24}", *cells, sep=" | ")


if __name__ == "__main__":
    main()
