"""Matinee's trainers and their peers, behind one interface.

The clock starts once the ratings are in the form that each library takes.
"""

from collections.abc import Callable
from typing import NamedTuple

import cmfrec
import lenskit
import numpy as np
import pandas as pd
import surprise
from lenskit.als import BiasedMFScorer, ImplicitMFScorer
from lenskit.data import ItemList, from_interactions_df
from lenskit.knn import ItemKNNScorer
from lenskit.training import TrainingOptions

from benchmarks.timing import timed
from recommender.engine.arrays import Floats, Ints
from recommender.engine.dataset import Dataset
from recommender.engine.signals.als import Als
from recommender.engine.signals.base import Signal
from recommender.engine.signals.svdpp import Svdpp

ALS_RANK = 50
SVDPP_RANK = 20  # Surprise's default


class Fitted(NamedTuple):
    seconds: float
    predict: Callable[[Dataset], Floats]


def _by_viewer(stars: Callable[[int, Ints], Floats]) -> Callable[[Dataset], Floats]:
    return lambda asked: np.hstack(
        [stars(each, asked.history(each).films) for each in np.unique(asked.viewers).tolist()]
    )


def _table(data: Dataset) -> pd.DataFrame:
    return pd.DataFrame({"user_id": data.viewers, "item_id": data.films, "rating": data.stars})


def _ours(signal: Signal, data: Dataset) -> Fitted:
    seconds, fitted = timed(signal.fit, data)
    return Fitted(
        seconds, _by_viewer(lambda v, films: fitted.score(data.history(v), films)[0, :, 0])
    )


def our_als(data: Dataset, sweeps: int) -> Fitted:
    return _ours(Als(rank=ALS_RANK, sweeps=sweeps), data)


def our_svdpp(data: Dataset, epochs: int) -> Fitted:
    return _ours(Svdpp(rank=SVDPP_RANK, epochs=epochs), data)


def cmfrec_als(data: Dataset, sweeps: int) -> Fitted:
    """On its fast path: conjugate gradients throughout, in single precision."""
    model = cmfrec.CMF(
        k=ALS_RANK,
        niter=sweeps,
        lambda_=0.08,
        scale_lam=True,
        use_float=True,
        use_cg=True,
        finalize_chol=False,
        precompute_for_predictions=False,
        verbose=False,
    )
    seconds, _ = timed(model.fit, data.matrix(data.stars).tocoo())
    return Fitted(seconds, lambda asked: model.predict(asked.viewers, asked.films))


def lenskit_als(data: Dataset, sweeps: int) -> Fitted:
    scorer = BiasedMFScorer(embedding_size=ALS_RANK, epochs=sweeps, regularization=0.08)
    seconds, _ = timed(scorer.train, from_interactions_df(_table(data)), TrainingOptions(rng=0))
    return Fitted(seconds, _by_viewer(lambda v, films: scorer(v, ItemList(films)).scores()))


def surprise_svdpp(data: Dataset, epochs: int) -> Fitted:
    reader = surprise.Reader(rating_scale=(data.stars.min(), data.stars.max()))
    ratings = surprise.Dataset.load_from_df(_table(data), reader).build_full_trainset()
    model = surprise.SVDpp(SVDPP_RANK, epochs, cache_ratings=True, random_state=0)
    return Fitted(
        timed(model.fit, ratings)[0],
        _by_viewer(lambda v, films: np.array([model.predict(v, f).est for f in films.tolist()])),
    )


def lenskit_pipelines(data: Dataset) -> dict[str, lenskit.Pipeline]:
    scorers = {
        "iALS": ImplicitMFScorer(embedding_size=ALS_RANK),
        "item-kNN": ItemKNNScorer(max_nbrs=20, save_nbrs=500),
        "biased MF": BiasedMFScorer(embedding_size=ALS_RANK),
    }
    ratings = from_interactions_df(_table(data))
    pipelines = {name: lenskit.topn_pipeline(scorer) for name, scorer in scorers.items()}
    for pipeline in pipelines.values():
        pipeline.train(ratings)
    return pipelines


ALS = {"Matinee": our_als, "cmfrec": cmfrec_als, "LensKit": lenskit_als}
