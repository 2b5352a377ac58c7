"""Times one training run on one trainer and on two, each held to a core of its own.

    python -m benchmarks.workers DATASET [--recipe NAME] [--repeats N]

DATASET is whatever `import_dataset` takes. This needs Linux, redis-server and a quiet machine.
The trainers are real ones, on Redis and SQLite. A run is timed from its claim to its going live.
"""

import argparse
import os
import statistics
import tempfile
from contextlib import ExitStack, redirect_stdout
from io import StringIO
from pathlib import Path

from tests import waiting
from tests.servers import MANAGE, Site, manage, serving
from tests.services import running_redis

QUEUE_A_RUN = """
from recommender.training.scheduling import request_training
request_training({recipe!r}, "command")
"""
NEWEST_RUN = """
SELECT (julianday(finished_at) - julianday(started_at)) * 86400, score
FROM recommender_trainingrun ORDER BY id DESC LIMIT 1
"""


def time_runs(home: Path, cores: list[int], recipe: str, repeats: int) -> list[tuple[float, float]]:
    """The seconds and the held-out score of each run."""
    # The trainers' logs would bury the result.
    with redirect_stdout(StringIO()), ExitStack() as stack:
        redis = stack.enter_context(running_redis())
        for core in cores:
            program = ["taskset", "--cpu-list", str(core), *MANAGE]
            trainer = serving(home, "--only", "trainer", program=program, REDIS_URL=redis.url)
            site: Site = stack.enter_context(trainer)
            waiting.wait_until(lambda: "Its data is in" in site.output, "a trainer")  # noqa: B023
        runs = []
        for _ in range(1 + repeats):
            manage(home, "shell", "-c", QUEUE_A_RUN.format(recipe=recipe), REDIS_URL=redis.url)
            site.wait_for_training()
            runs += site.query(NEWEST_RUN)
    # The first only waits out the trainers' start, and fills the caches.
    return runs[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dataset")
    parser.add_argument("--recipe", default="default")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if len(cores := sorted(os.sched_getaffinity(0))) < 2:
        parser.error("this needs two cores")
    waiting.PATIENCE_SECONDS = 12 * 3600

    with tempfile.TemporaryDirectory(prefix="matinee-workers-") as folder:
        home, medians = Path(folder), []
        manage(home, "migrate")
        manage(home, "import_dataset", "--no-retrain", options.dataset)
        for count in (1, 2):
            runs = time_runs(home, cores[:count], options.recipe, options.repeats)
            medians.append(statistics.median(seconds for seconds, _ in runs))
            each = ", ".join(f"{seconds:.1f} s (score {score})" for seconds, score in runs)
            print(f"Trainers: {count}. Median {medians[-1]:.1f} s, of {each}", flush=True)
    print(f"Two trainers are {medians[0] / medians[1]:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
