"""SHERPA (Nalluri and Zhang, 2024). Its search is in `engine.serving.related`."""

from recommender.engine.combiners.weighted_sum import WeightedSum
from recommender.engine.parts import Blend, Recipe, use
from recommender.engine.signals.als import Als
from recommender.engine.signals.tfidf import Tfidf

RECIPE = Recipe(
    "sherpa",
    "ALS with weighted-λ regularisation, and TF-IDF of plot, genres, director and cast",
    stars=Blend((use(Als), use(Tfidf)), use(WeightedSum)),
)
