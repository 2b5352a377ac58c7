"""Splits a recipe's training into steps that can run in any order, or at the same time."""

from collections.abc import Container
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from recommender.engine.arrays import Arrays, nest
from recommender.engine.data.films import Films
from recommender.engine.data.people import Person
from recommender.engine.dataset import Dataset
from recommender.engine.errors import CannotTrain
from recommender.engine.parts import Blend, Part, Recipe
from recommender.engine.training.holdout import Holdout
from recommender.engine.training.ranking_splits import Outsiders, Replay

QUESTIONS = ("stars", "order")
FEWEST_RATINGS = 200
PLENTY = 300_000  # ratings from which two splits give a combiner all the examples it can use


@dataclass(frozen=True)
class Step:
    """Fit one signal, on the known part of one split or, with none, on everything."""

    question: Literal["stars", "order"]
    signal: Part
    split: Holdout | Outsiders | Replay | None

    @property
    def label(self) -> str:
        return self.signal.build("signals").label

    def run(self, data: Dataset) -> Arrays:
        known = data.where(self.split.known(data)) if self.split else data
        return nest(self.signal.name, self.signal.build("signals").fit(known).arrays)


@dataclass(frozen=True)
class Plan:
    """Everything that a worker needs in order to fit any step."""

    recipe: Recipe
    sample: Dataset  # all the ratings, or as many as the recipe takes

    @cached_property
    def steps(self) -> list[Step]:
        return steps(self.recipe, len(self.sample))

    def to_snapshot(self) -> dict[str, Any]:
        """As JSON data and arrays, for other workers."""
        return {
            "recipe": asdict(self.recipe),
            "ratings": _fields(self.sample, but={"catalogue", "people"}),
            "films": _fields(self.sample.catalogue),
            "people": [asdict(person) for person in self.sample.people],
        }

    @classmethod
    def from_snapshot(cls, snapshot: dict[str, Any]) -> "Plan":
        recipe = snapshot["recipe"]
        blends = {name: recipe[name] and Blend.from_json(recipe[name]) for name in QUESTIONS}
        people = [Person(**person) for person in snapshot["people"]]
        sample = Dataset(
            Films(**_writable(snapshot["films"])), people=people, **_writable(snapshot["ratings"])
        )
        return cls(Recipe(**recipe | blends), sample)


def make_plan(recipe: Recipe, data: Dataset) -> Plan:
    if len(data) < FEWEST_RATINGS:
        raise CannotTrain(
            f"Training needs at least {FEWEST_RATINGS} ratings, and there are {len(data)}. "
            "Import a community set first."
        )
    return Plan(suited(recipe, data), data.sampled(recipe.most_ratings))


def suited(recipe: Recipe, data: Dataset) -> Recipe:
    """The recipe less the optional signals that decline this data. Any other refusal ends it."""

    def willing(blend: Blend) -> Blend:
        for part in blend.signals:
            if objection := part.build("signals").objection(data):
                if not part.optional:
                    raise CannotTrain(objection)
                blend = blend.without(part.name)
        return blend

    return replace(
        recipe, stars=willing(recipe.stars), order=recipe.order and willing(recipe.order)
    )


def holdouts(ratings: int) -> list[Holdout]:
    return [Holdout(fold) for fold in range(2 if ratings >= PLENTY else 4)]


def ranking_splits(ratings: int) -> list[Outsiders | Replay]:
    """The last is the one on which a run is measured."""
    if ratings >= PLENTY:
        return [Replay(0.85), Outsiders(0), Outsiders(1)]
    # Each replay has only a few hit films to learn from, so several overlap.
    return [Replay(0.62), Replay(0.76), Replay(0.88), Outsiders(0), Outsiders(1), Outsiders(2)]


def steps(recipe: Recipe, ratings: int) -> list[Step]:
    if recipe.private:
        return [Step("stars", part, None) for part in recipe.stars.signals]
    ordering = recipe.order.signals if recipe.order else ()
    return [
        *(
            Step("order", part, split)
            for part in ordering
            for split in [None, *ranking_splits(ratings)]
        ),
        *(
            Step("stars", part, split)
            for part in recipe.stars.signals
            for split in [None, *holdouts(ratings)]
        ),
    ]


def _fields(value: Dataset | Films, but: Container[str] = ()) -> dict[str, Any]:
    """Unlike `asdict`, it copies no array."""
    return {each.name: getattr(value, each.name) for each in fields(value) if each.name not in but}


def _writable(values: dict[str, Any]) -> dict[str, Any]:
    """Stored arrays are read-only, which torch and the compiled loops do not expect."""
    return {name: v.copy() if isinstance(v, np.ndarray) else v for name, v in values.items()}
