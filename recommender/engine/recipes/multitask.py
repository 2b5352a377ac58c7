"""The multi-task network, with its paper's single-task and feature ablations."""

from typing import Any

from recommender.engine.combiners.weighted_sum import WeightedSum
from recommender.engine.parts import Blend, Recipe, use
from recommender.engine.signals.multitask import Multitask

RECIPE = Recipe(
    "multitask",
    "One network that learns likes and stars together, from viewers, films, genres and tags",
    stars=Blend((use(Multitask),), use(WeightedSum)),
)


def _variant(suffix: str, summary: str, **settings: Any) -> Recipe:
    return RECIPE.variant(suffix, summary, RECIPE.stars.changed("multitask", **settings))


VARIANTS = [
    _variant("stars-only", "Trains the stars head alone", like_share=0.0),
    _variant("like-only", "Trains the like head alone", like_share=1.0),
    _variant("film", "Knows only the film", inputs=("film",)),
    _variant("film-viewer", "Knows film and viewer", inputs=("film", "viewer")),
    _variant("film-viewer-genres", "Adds genres", inputs=("film", "viewer", "genres")),
]
