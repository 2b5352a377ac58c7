"""The recipe that a site trains unless told otherwise. docs/quality.md has its figures."""

from recommender.engine.combiners.network import Network
from recommender.engine.combiners.trees import Trees
from recommender.engine.parts import Blend, Recipe, use, use_if_possible
from recommender.engine.signals.content import Content
from recommender.engine.signals.debuts import Debuts
from recommender.engine.signals.ease import Ease
from recommender.engine.signals.factors import Factors
from recommender.engine.signals.gru import Gru
from recommender.engine.signals.habits import Habits
from recommender.engine.signals.kindred import Kindred
from recommender.engine.signals.mood import Mood
from recommender.engine.signals.ncf import Ncf
from recommender.engine.signals.popularity import Popularity
from recommender.engine.signals.strengths import Strengths
from recommender.engine.signals.succession import Succession

RECIPE = Recipe(
    "default",
    "Collaborative filtering, NCF, an RNN and TF-IDF, blended on held-out ratings",
    stars=Blend((use(Mood), use(Content), use_if_possible(Strengths)), use(Trees)),
    order=Blend(
        (
            use(Popularity),
            use(Ease),
            use(Succession),
            use(Kindred),
            use(Debuts),
            use(Factors, rank=8, sweeps=48, samples=6),
            use(Content, title_words=False),
            use(Habits),
            use(Ncf),
            use(Gru),
            use_if_possible(Strengths),
        ),
        use(Network),
        retrievers={
            "gru.will_like": 70,
            "ease.taste": 140,
            "succession.lately": 40,
            "popularity.like_rate": 30,
            "popularity.buzz": 40,
            "popularity.return_visits": 30,
            "debuts.debut": 20,
            "content.directors": 10,
        },
        boosts={
            # Against duds: ratings show what people watched, which is not always what they enjoyed.
            "factors.above_usual": 0.55,
            "popularity.loved": 0.5,
            "content.genres_verdict": 0.3,
            "ease.disliked": -2.0,
            "strengths.fit": 1.5,
            # Towards the viewer's own taste: everyone has heard of the famous films already.
            "popularity.watches": -0.15,
            "ease.taste": 0.35,
            "content.directors": 2.0,
            "content.cast": 4.0,
        },
    ),
    most_ratings=8_000_000,
)
