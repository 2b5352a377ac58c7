"""HCF-MFGB (Robo et al.), with its paper's two ablations."""

from recommender.engine.combiners.trees import Trees
from recommender.engine.parts import Blend, Recipe, use, use_if_possible
from recommender.engine.signals.film_neighbours import FilmNeighbours
from recommender.engine.signals.genre_clusters import GenreClusters
from recommender.engine.signals.means import Means
from recommender.engine.signals.people_clusters import PeopleClusters
from recommender.engine.signals.svdpp import Svdpp
from recommender.engine.signals.viewer_neighbours import ViewerNeighbours

RECIPE = Recipe(
    "mfgb",
    "SVD++, neighbours, means and K-Means clusters, combined by XGBoost",
    stars=Blend(
        (
            use(Svdpp),
            use(FilmNeighbours),
            use(ViewerNeighbours),
            use(Means),
            use(GenreClusters),
            use_if_possible(PeopleClusters),
        ),
        use(Trees, depth=4, rounds=80, rate=0.04, least_leaf_weight=100.0),
    ),
)

VARIANTS = [
    RECIPE.variant(
        "no-kmeans", "Without K-Means", RECIPE.stars.without("genre_clusters", "people_clusters")
    ),
    RECIPE.variant("no-svdpp", "Without SVD++", RECIPE.stars.without("svdpp")),
]
