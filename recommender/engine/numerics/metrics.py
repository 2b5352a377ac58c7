import numpy as np

from recommender.engine.arrays import Floats, Mask

TOP = 10  # the k of NDCG@k
DISCOUNTS = 1 / np.log2(np.arange(TOP) + 2)


def ideal_gain(relevant: int) -> float:
    return float(DISCOUNTS[:relevant].sum())


def ndcg(hits: Mask, relevant: int) -> float:
    """NDCG@10 of a list whose places are marked as hits, out of `relevant` possible ones."""
    return float(hits[:TOP] @ DISCOUNTS[: len(hits)]) / ideal_gain(relevant)


def rmse(predicted: Floats, actual: Floats) -> float:
    return float(np.sqrt(np.mean((predicted - actual) ** 2)))
