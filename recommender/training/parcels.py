"""Passes the engine's values between workers, through storage, as arrays and JSON. No pickle."""

import hashlib
import json
import tempfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np
from django.conf import settings
from django.core.files.storage import default_storage
from numpy.typing import NDArray

from recommender.training import files

ENGINE = "recommender.engine."


def store(value: object, run_id: int) -> str:
    """Saves arrays, the engine's dataclasses and plain data, nested freely. Returns the name."""
    arrays: list[NDArray[Any]] = []

    def describe(part: Any) -> object:
        if isinstance(part, np.ndarray | np.generic):
            arrays.append(np.asarray(part))
            return {"$array": f"arr_{len(arrays) - 1}"}
        if is_dataclass(part):
            own = {field.name: getattr(part, field.name) for field in fields(part) if field.init}
            return {"$class": f"{type(part).__module__}:{type(part).__qualname__}", **own}
        if isinstance(part, Mapping):
            return dict(part)
        raise TypeError(f"A {type(part).__name__} cannot be passed between workers.")

    outline = np.frombuffer(json.dumps(value, default=describe).encode(), np.uint8)
    # Not in the system's temporary folder, which is often a small disk in memory.
    with tempfile.TemporaryFile(dir=settings.CACHE_ROOT) as file:
        np.savez(file, *arrays, outline=outline, allow_pickle=False)
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        return files.save(files.STEPS, run_id, file, ".npz", tag=f"{digest}-")


def content_prefix(name: str) -> str:
    """The start of a name, which a run's parcels share exactly when their contents are equal."""
    return name.rpartition("-")[0]


def load(name: str) -> Any:
    """What `store` was given, except that tuples come back as lists."""
    with default_storage.open(name) as file, np.load(file, allow_pickle=False) as arrays:

        def rebuild(part: dict[str, Any]) -> object:
            if "$array" in part:
                return arrays[part["$array"]]
            if "$class" in part:
                return _engine_dataclass(part.pop("$class"))(**part)
            return part

        return json.loads(arrays["outline"].tobytes(), object_hook=rebuild)


def _engine_dataclass(path: str) -> Any:
    if path.startswith(ENGINE) and is_dataclass(kind := resolve_name(path)):
        return kind
    raise ValueError(f"{path} is not one of the engine's dataclasses.")
