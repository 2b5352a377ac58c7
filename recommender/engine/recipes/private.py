"""Differential privacy, which HRS-IU-DL names without giving a method."""

from recommender.engine.parts import Blend, Recipe, use

EPSILON, DELTA = 4.0, 1e-6

RECIPE = Recipe(
    "private",
    f"Film averages and neighbours with differential privacy (ε = {EPSILON:g}, δ = {DELTA:g})",
    stars=Blend((use("private_neighbours", epsilon=EPSILON, delta=DELTA),), use("as_is")),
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
