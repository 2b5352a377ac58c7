"""SHERPA (Nalluri and Zhang, 2024). Its search is in `engine.serving.related`."""

from recommender.engine.parts import Blend, Recipe, use

RECIPE = Recipe(
    "sherpa",
    "ALS with weighted-λ regularisation, and TF-IDF of plot, genres, director and cast",
    stars=Blend((use("als"), use("tfidf")), use("weighted_sum")),
)
