from recommender.engine.parts import Blend, Recipe, use, use_if_possible

RECIPE = Recipe(
    "default",
    "Collaborative filtering, NCF, an RNN and TF-IDF, blended on held-out ratings",
    stars=Blend(
        (use("mood"), use("content"), use_if_possible("strengths")),
        use("trees"),
    ),
    order=Blend(
        (
            use("popularity"),
            use("ease"),
            use("succession"),
            use("runs"),
            use("kindred"),
            use("sittings"),
            use("debuts"),
            use("factors", rank=8, sweeps=48, samples=6),
            use("content"),
            use("habits"),
            use("ncf"),
            use("gru"),
            use_if_possible("strengths"),
        ),
        use("network"),
        scouts={
            "gru.will_like": 80,
            "ease.lately": 100,
            "succession.lately": 50,
            "popularity.likes": 20,
            "popularity.buzz": 50,
            "debuts.debut": 25,
            "popularity.return_visits": 40,
            "content.directors": 10,
        },
        leanings={"factors.above_usual": 0.3, "strengths.fit": 1.5},
    ),
)
