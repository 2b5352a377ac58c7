"""The systems that can be trained. A model joins one through a single line here."""

from recommender.engine.parts import Blend, Recipe, use

DEFAULT = "default"

_DEFAULT = Recipe(
    DEFAULT,
    "Collaborative filtering, NCF, an RNN and TF-IDF, combined by boosted trees",
    stars=Blend(
        (use("factors"), use("content")),
        use("trees"),
    ),
    order=Blend(
        (
            use("popularity"),
            use("ease"),
            use("succession"),
            use("kindred"),
            use("factors", rank=8, sweeps=48, samples=6),
            use("content"),
            use("habits"),
            use("ncf"),
            use("gru"),
        ),
        use("trees"),
        scouts={
            "gru.will_like": 100,
            "ease.lately": 100,
            "succession.lately": 50,
            "popularity.likes": 20,
            "popularity.buzz": 50,
            "content.words": 10,
            "content.directors": 10,
        },
        leanings={"factors.above_usual": 0.5},
    ),
)

RECIPES: dict[str, Recipe] = {recipe.name: recipe for recipe in [_DEFAULT]}
