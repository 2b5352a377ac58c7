"""The recipe that a site trains unless told otherwise. docs/quality.md has its figures."""

from recommender.engine.parts import Blend, Recipe, use, use_if_possible

RECIPE = Recipe(
    "default",
    "Collaborative filtering, NCF, an RNN and TF-IDF, blended on held-out ratings",
    stars=Blend((use("mood"), use("content"), use_if_possible("strengths")), use("trees")),
    order=Blend(
        (
            use("popularity"),
            use("ease"),
            use("succession"),
            use("kindred"),
            use("debuts"),
            use("factors", rank=8, sweeps=48, samples=6),
            use("content"),
            use("habits"),
            use("ncf"),
            use("gru"),
            use_if_possible("strengths"),
        ),
        use("network"),
        retrievers={
            "gru.will_like": 80,
            "ease.lately": 100,
            "succession.lately": 50,
            "popularity.likes": 20,
            "popularity.buzz": 50,
            "popularity.return_visits": 40,
            "debuts.debut": 25,
            "content.directors": 10,
        },
        boosts={
            # Against duds: ratings show what people watched, which is not always what they enjoyed.
            "factors.above_usual": 0.7,
            "strengths.fit": 1.5,
            # Towards the viewer's own taste: everyone has heard of the famous films already.
            "kindred.lift": 0.2,
            "ncf.affinity": 0.1,
            "content.genres": 0.6,
            "content.genres_verdict": 0.3,
        },
    ),
    most_ratings=8_000_000,
)
