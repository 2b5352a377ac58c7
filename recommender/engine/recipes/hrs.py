"""HRS-IU-DL (Sami et al., 2024)."""

from recommender.engine.combiners.weighted_sum import WeightedSum
from recommender.engine.parts import Blend, Recipe, use
from recommender.engine.signals.film_neighbours import FilmNeighbours
from recommender.engine.signals.ncf_stars import NcfStars
from recommender.engine.signals.rnn_stars import RnnStars
from recommender.engine.signals.svd import Svd
from recommender.engine.signals.tfidf import Tfidf
from recommender.engine.signals.viewer_neighbours import ViewerNeighbours

RECIPE = Recipe(
    "hrs",
    "SVD, film and viewer neighbours, TF-IDF, NCF and an RNN, in a weighted sum",
    stars=Blend(
        (
            use(Svd),
            use(FilmNeighbours),
            use(ViewerNeighbours),
            use(Tfidf),
            use(NcfStars),
            use(RnnStars),
        ),
        use(WeightedSum),
    ),
)
