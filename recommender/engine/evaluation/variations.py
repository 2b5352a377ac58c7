"""A recipe with some settings changed, or some signals left out.

A setting's full name is "blend.part.setting", such as "order.gru.rate" or "stars.combiner.depth".
Without the blend, a name means that part in every blend that has it.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any, get_type_hints

from recommender.engine.errors import BadExperiment
from recommender.engine.parts import Blend, Part, Recipe

COMBINER = "combiner"


def blends_of(recipe: Recipe) -> dict[str, Blend]:
    return {"stars": recipe.stars} | ({"order": recipe.order} if recipe.order else {})


def settings_of(recipe: Recipe) -> dict[str, Any]:
    """Every setting by its full name, with the value that training would use."""
    found = {}
    for path, part in _parts(recipe):
        try:
            built = part.build("combiners" if path.endswith(COMBINER) else "signals")
        except ValueError as error:
            raise BadExperiment(f"{path}.{error}") from error
        types = get_type_hints(type(built))
        for name in (field.name for field in fields(built) if field.name != "arrays"):
            value = getattr(built, name)
            if types[name] is float and isinstance(value, int):
                value = float(value)  # so that it is searched as one
            found[f"{path}.{name}"] = value
    return found


def full_names(name: str, known: Collection[str], noun: str) -> list[str]:
    if matches := [full for full in known if name in (full, full.partition(".")[2])]:
        return matches
    part = name.split(".")[-2:][0]
    near = [full for full in known if part in full.split(".")[1:]]
    raise BadExperiment(f"There is no {noun} {name!r}. Choose from: {', '.join(near or known)}.")


def with_settings(recipe: Recipe, settings: Mapping[str, Any]) -> Recipe:
    if not settings:
        return recipe
    current = settings_of(recipe)
    changes: dict[str, dict[str, Any]] = {path: {} for path, _ in _parts(recipe)}
    for name, value in settings.items():
        for full in full_names(name, current, "setting"):
            path, _, setting = full.rpartition(".")
            changes[path][setting] = value
    blends: dict[str, Any] = {
        name: replace(
            blend,
            signals=tuple(part.changed(**changes[f"{name}.{part.name}"]) for part in blend.signals),
            combiner=blend.combiner.changed(**changes[f"{name}.{COMBINER}"]),
        )
        for name, blend in blends_of(recipe).items()
    }
    changed = replace(recipe, **blends)
    settings_of(changed)  # Building each part checks its values.
    return changed


def without(recipe: Recipe, signals: Collection[str]) -> Recipe:
    known = [path for path, _ in _parts(recipe) if not path.endswith(COMBINER)]
    dropped = {full for name in signals for full in full_names(name, known, "signal")}
    blends: dict[str, Any] = {}
    for name, blend in blends_of(recipe).items():
        own = [part.name for part in blend.signals if f"{name}.{part.name}" in dropped]
        blends[name] = blend.without(*own)
        if not blends[name].signals:
            raise BadExperiment(f"That would leave no signal in the {name} blend.")
    return replace(recipe, **blends)


def _parts(recipe: Recipe) -> Iterator[tuple[str, Part]]:
    for name, blend in blends_of(recipe).items():
        yield from ((f"{name}.{part.name}", part) for part in blend.signals)
        yield f"{name}.{COMBINER}", blend.combiner
