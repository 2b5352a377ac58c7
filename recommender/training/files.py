"""A run's files in storage. Each name begins with its run's id, so none can be forgotten."""

from typing import Any

from django.core.files.storage import default_storage

from jobs import array_store
from recommender.engine.serving.bundle import from_bundle, to_bundle
from recommender.engine.serving.model import Model

MODELS, STEPS = "models", "steps"


def save(folder: str, run_id: int, value: Any) -> str:
    return array_store.save(f"{folder}/{run_id}-", value)


def save_model(run_id: int, model: Model) -> str:
    """Returns its name in storage, having proved that the stored copy answers."""
    name = save(MODELS, run_id, to_bundle(model))
    from_bundle(array_store.load(name)).warm_up()
    return name


def runs_of(folder: str) -> dict[str, int]:
    """The run that each of the folder's files belongs to."""
    try:
        names = default_storage.listdir(folder)[1]
    except FileNotFoundError:
        return {}
    prefixes = {f"{folder}/{name}": name.partition("-")[0] for name in names}
    return {name: int(prefix) for name, prefix in prefixes.items() if prefix.isdecimal()}
