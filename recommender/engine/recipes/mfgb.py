"""HCF-MFGB (Robo et al.), with its paper's two ablations."""

from recommender.engine.parts import Blend, Recipe, use, use_if_possible

RECIPE = Recipe(
    "mfgb",
    "SVD++, neighbours, means and K-Means clusters, combined by XGBoost",
    stars=Blend(
        (
            use("svdpp"),
            use("film_neighbours"),
            use("viewer_neighbours"),
            use("means"),
            use("genre_clusters"),
            use_if_possible("people_clusters"),
        ),
        use("trees", depth=4, rounds=80, rate=0.04, least_leaf_weight=100.0),
    ),
)

VARIANTS = [
    RECIPE.variant(
        "no-kmeans", "Without K-Means", RECIPE.stars.without("genre_clusters", "people_clusters")
    ),
    RECIPE.variant("no-svdpp", "Without SVD++", RECIPE.stars.without("svdpp")),
]
