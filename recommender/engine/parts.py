"""Signals, combiners and recipes as plain descriptions, which are easy to vary and to store."""

from dataclasses import dataclass, field, fields, replace
from importlib import import_module
from typing import Annotated, Any, get_type_hints

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from recommender.engine.arrays import Arrays

Share = Annotated[float, Field(ge=0, le=1)]
DropoutRate = Annotated[float, Field(ge=0, lt=1)]
STRICTLY = ConfigDict(strict=True, allow_inf_nan=False, arbitrary_types_allowed=True)


@dataclass(frozen=True, kw_only=True)
class Component:
    """A signal or a combiner. Every field but `arrays` is a setting, checked against its type."""

    arrays: Arrays = field(default_factory=dict, repr=False, compare=False)  # once it is fitted

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if setting.name != "arrays" and value is not setting.default:
                kind = get_type_hints(type(self), include_extras=True)[setting.name]
                try:
                    TypeAdapter(kind, config=STRICTLY).validate_python(value)
                except ValidationError as error:
                    why = error.errors()[0]["msg"]
                    raise ValueError(f"{setting.name} cannot be {value!r}. {why}.") from None


@dataclass(frozen=True)
class Part:
    """A component's settings, under the name of its file: "film_neighbours" is `FilmNeighbours`."""

    name: str
    settings: dict[str, Any] = field(default_factory=dict)
    optional: bool = False  # Where the signal declines the data, the recipe goes on without it.

    def build(self, package: str, arrays: Arrays | None = None) -> Any:
        module = import_module(f"recommender.engine.{package}.{self.name}")
        kind = getattr(module, self.name.title().replace("_", ""))
        return kind(**self.settings, arrays=arrays or {})

    def changed(self, **settings: Any) -> "Part":
        return replace(self, settings=self.settings | settings)


def use(kind: type[Component] | str, /, **settings: Any) -> Part:
    """Takes the class, or its file's name, which puts off importing it until it is built."""
    return Part(kind if isinstance(kind, str) else kind.__module__.rpartition(".")[2], settings)


def use_if_possible(kind: type[Component] | str, /, **settings: Any) -> Part:
    return replace(use(kind, **settings), optional=True)


@dataclass(frozen=True)
class Blend:
    """Signals, and how their columns, named "signal.column", become one number."""

    signals: tuple[Part, ...]
    combiner: Part
    # How many films each of these columns retrieves, as candidates for all signals to score.
    retrievers: dict[str, int] = field(default_factory=dict)
    # Fixed weights on top of the combiner, for what viewers want and ratings cannot teach.
    boosts: dict[str, float] = field(default_factory=dict)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Blend":
        signals = tuple(Part(**part) for part in stored["signals"])
        return cls(signals, Part(**stored["combiner"]), stored["retrievers"], stored["boosts"])

    def without(self, *names: str) -> "Blend":
        def kept(by_column: dict[str, Any]) -> dict[str, Any]:
            return {key: own for key, own in by_column.items() if key.split(".")[0] not in names}

        signals = tuple(part for part in self.signals if part.name not in names)
        return Blend(signals, self.combiner, kept(self.retrievers), kept(self.boosts))

    def changed(self, name: str, **settings: Any) -> "Blend":
        """The same blend, with other settings for the signal of that name."""
        signals = (part.changed(**settings) if part.name == name else part for part in self.signals)
        return replace(self, signals=tuple(signals))


@dataclass(frozen=True)
class Recipe:
    name: str
    summary: str
    stars: Blend
    order: Blend | None = None  # without one, films are ordered by their predicted stars
    # Its one signal is differentially private, so nothing else in the model may see the ratings.
    private: bool = False
    most_ratings: int | None = None  # beyond which it trains on a sample of viewers

    def variant(self, suffix: str, summary: str, stars: Blend) -> "Recipe":
        """An ablation: another way to predict stars, by which its films are also ordered."""
        return Recipe(f"{self.name}:{suffix}", summary, stars, private=self.private)
