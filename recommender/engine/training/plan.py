"""Splits a recipe's training into steps that can run in any order, or at the same time."""

from dataclasses import dataclass, replace
from typing import Literal

from recommender.engine.arrays import Arrays, nest
from recommender.engine.dataset import Dataset
from recommender.engine.errors import CannotTrain
from recommender.engine.parts import Blend, Part, Recipe
from recommender.engine.training.holdout import Holdout
from recommender.engine.training.replay import Replay

PLENTY = 300_000  # ratings from which two splits give a combiner all the examples it can use


@dataclass(frozen=True)
class Step:
    """Fit one signal, on the known part of one split or, with none, on everything."""

    question: Literal["stars", "order"]
    signal: Part
    split: Holdout | Replay | None

    def run(self, data: Dataset) -> Arrays:
        known = data.where(self.split.known(data)) if self.split else data
        return nest(self.signal.name, self.signal.build("signals").fit(known).arrays)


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


def replays(ratings: int) -> list[Replay]:
    if ratings >= PLENTY:
        return [Replay(0.7, 0.85), Replay(0.85, 1)]
    # Each has only a few hit films to learn from, so several overlap.
    return [Replay(*span) for span in ((0.45, 0.65), (0.6, 0.8), (0.72, 0.9), (0.8, 1), (0.9, 1))]


def steps(recipe: Recipe, ratings: int) -> list[Step]:
    if recipe.private:
        return [Step("stars", part, None) for part in recipe.stars.signals]
    ordering = recipe.order.signals if recipe.order else ()
    return [
        *(Step("order", part, split) for part in ordering for split in [None, *replays(ratings)]),
        *(
            Step("stars", part, split)
            for part in recipe.stars.signals
            for split in [None, *holdouts(ratings)]
        ),
    ]
