"""Signals and combiners as plain descriptions, which are cheap to import and easy to store."""

from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any

from recommender.engine.arrays import Arrays


@dataclass(frozen=True)
class Part:
    """Names the class `FilmNeighbours` in `signals/film_neighbours.py` as "film_neighbours"."""

    name: str
    settings: dict[str, Any] = field(default_factory=dict)
    optional: bool = False  # Where the signal declines the data, the recipe goes on without it.

    def build(self, package: str, arrays: Arrays | None = None) -> Any:
        module = import_module(f"recommender.engine.{package}.{self.name}")
        kind = getattr(module, self.name.title().replace("_", ""))
        return kind(**self.settings, arrays=arrays or {})

    def changed(self, **settings: Any) -> "Part":
        return replace(self, settings=self.settings | settings)


def use(name: str, **settings: Any) -> Part:
    return Part(name, settings)


def use_if_possible(name: str, **settings: Any) -> Part:
    return Part(name, settings, optional=True)


@dataclass(frozen=True)
class Blend:
    """Signals, and how their columns, named "signal.column", become one number."""

    signals: tuple[Part, ...]
    combiner: Part
    # How many films each of these columns puts on the shortlist that all signals then score.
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
