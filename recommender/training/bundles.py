"""Moves model bundles between Django's storage and this host's disk.

In storage a bundle is one uncompressed ZIP, so it appears whole or not at all and carries its own
checksums. Each host unpacks it once, and its web processes memory-map the same files.
"""

import shutil
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from filelock import FileLock

from jobs.scratch import scratch_folder
from recommender.engine.errors import BadBundle
from recommender.engine.serving import bundle
from recommender.engine.serving.model import Model
from recommender.training import files


def store(model: Model, run_id: int) -> str:
    """Saves the model, having proved that the saved copy answers. Returns its name in storage."""
    with scratch_folder() as scratch:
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
