"""Room on disk for a job's large temporary files."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings

ABANDONED_SECONDS = 24 * 3600  # longer than any job may run


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Not in the system's temporary folder, which is often a small disk in memory."""
    root = settings.CACHE_ROOT / "scratch"
    root.mkdir(parents=True, exist_ok=True)
    for leftover in root.iterdir():  # from a worker that was killed
        with suppress(FileNotFoundError):
            if time.time() - leftover.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(leftover)
    with tempfile.TemporaryDirectory(dir=root) as folder:
        yield Path(folder)
