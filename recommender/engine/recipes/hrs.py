"""HRS-IU-DL (Sami et al., 2024)."""

from recommender.engine.parts import Blend, Recipe, use

RECIPE = Recipe(
    "hrs",
    "SVD, film and viewer neighbours, TF-IDF, NCF and an RNN, in a weighted sum",
    stars=Blend(
        (
            use("svd"),
            use("film_neighbours"),
            use("viewer_neighbours"),
            use("tfidf"),
            use("ncf_stars"),
            use("rnn_stars"),
        ),
        use("weighted_sum"),
    ),
)
