"""Multi-criteria aggregation (Hassan and Hamada, 2016), over criteria predicted by CF."""

from dataclasses import replace

from recommender.engine.combiners.weighted_sum import WeightedSum
from recommender.engine.parts import Blend, Recipe, use
from recommender.engine.signals.als import Als
from recommender.engine.signals.criteria import Criteria

SETTINGS = {"rank": 32, "decay": 0.08, "ridge": 4.0}

RECIPE = Recipe(
    "criteria",
    "Story, action, direction and visuals, each predicted by CF and combined by Adaline",
    stars=Blend((use(Criteria, **SETTINGS),), use(WeightedSum)),
)

VARIANTS = [
    RECIPE.variant(
        "network", "Combines by one hidden layer", RECIPE.stars.changed("criteria", hidden_units=4)
    ),
    RECIPE.variant(
        "single-rating",
        "The same CF, on overall stars alone",
        replace(RECIPE.stars, signals=(use(Als, **SETTINGS),)),
    ),
]
