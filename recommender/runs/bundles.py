"""Moves model bundles between Django's storage and this host's disk.

In storage a bundle is one uncompressed ZIP, so it appears whole or not at all and carries its own
checksums. Each host unpacks it once, and its web processes memory-map the same files.
"""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from filelock import FileLock

from recommender.engine import bundle
from recommender.engine.errors import BadBundle
from recommender.engine.model import Model
from recommender.runs import files

ABANDONED_SECONDS = 24 * 3600


def store(model: Model, run_id: int) -> str:
    """Saves the model, having proved that the saved copy answers. Returns its name in storage."""
    with _scratch() as scratch:
        folder = scratch / "files"
        folder.mkdir()
        bundle.save(model, folder)
        bundle.load(folder).warm_up()
        with ZipFile(scratch / "bundle.zip", "w") as archive:
            for path in sorted(folder.rglob("*")):
                archive.write(path, path.relative_to(folder))
        with (scratch / "bundle.zip").open("rb") as packed:
            return files.save(files.MODELS, run_id, packed, ".zip")


def load(name: str) -> Model:
    """Raises `BadBundle` only if the stored bundle itself is missing, damaged or unknown."""
    root = settings.CACHE_ROOT / "models"
    root.mkdir(parents=True, exist_ok=True)
    folder = root / Path(name).stem
    with FileLock(settings.CACHE_ROOT / "models.lock"):
        with suppress(BadBundle):
            if folder.exists():
                return bundle.load(folder)
        # A process that still maps an older model keeps its files until it lets go of them.
        for stale in root.iterdir():
            shutil.rmtree(stale)
        _unpack(name, root / "unpacking")
        return bundle.load((root / "unpacking").rename(folder))


def _unpack(name: str, folder: Path) -> None:
    if not default_storage.exists(name):
        raise BadBundle(f"The file {name} is missing.")
    folder.mkdir()
    try:
        with default_storage.open(name) as stored, ZipFile(stored) as archive:
            archive.extractall(folder)
    except (BadZipFile, EOFError) as error:
        raise BadBundle(f"The file {name} is damaged: {error}") from error


@contextmanager
def _scratch() -> Iterator[Path]:
    for leftover in settings.CACHE_ROOT.glob("bundle-*"):  # from a worker that was killed
        with suppress(FileNotFoundError):
            if time.time() - leftover.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(leftover)
    # Not the system's temporary folder, which is often a small disk in memory.
    with tempfile.TemporaryDirectory(prefix="bundle-", dir=settings.CACHE_ROOT) as folder:
        yield Path(folder)
