"""Differential privacy, which HRS-IU-DL names without giving a method."""

from recommender.engine.combiners.as_is import AsIs
from recommender.engine.parts import Blend, Recipe, use
from recommender.engine.signals.private_neighbours import PrivateNeighbours

EPSILON, DELTA = 4.0, 1e-6

RECIPE = Recipe(
    "private",
    f"Film averages and neighbours with differential privacy (ε = {EPSILON:g}, δ = {DELTA:g})",
    stars=Blend((use(PrivateNeighbours, epsilon=EPSILON, delta=DELTA),), use(AsIs)),
    private=True,
)

VARIANTS = [
    RECIPE.variant(
        f"epsilon-{epsilon:g}",
        f"With ε = {epsilon:g}",
        RECIPE.stars.changed("private_neighbours", epsilon=epsilon),
    )
    for epsilon in (1.0, 10.0)
]
