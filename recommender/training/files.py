"""A run's files in storage. Each name begins with its run's id, so none can be forgotten."""

import uuid
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage

MODELS, STEPS = "models", "steps"


def save(folder: str, run_id: int, file: IO[bytes], suffix: str, tag: str = "") -> str:
    name = f"{folder}/{run_id}-{tag}{uuid.uuid4().hex}{suffix}"
    try:
        return default_storage.save(name, File(file))
    except OSError:
        # On a full disk, half a file would take the room that the database needs.
        default_storage.delete(name)
        raise


def runs_of(folder: str) -> dict[str, int]:
    """The run that each of the folder's files belongs to."""
    try:
        names = default_storage.listdir(folder)[1]
    except FileNotFoundError:
        return {}
    prefixes = {f"{folder}/{name}": name.partition("-")[0] for name in names}
    return {name: int(prefix) for name, prefix in prefixes.items() if prefix.isdecimal()}
