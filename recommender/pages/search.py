"""Search results: by content alone for guests, leaning towards their taste for members."""

import numpy as np

from catalog.search import search
from recommender.cards import Programme

LONGEST_QUERY = 200
CONSIDERED = 200
# Taste scales relevance, so it settles near ties but cannot lift a poor match over a good one.
TASTE_SHARE = 0.3


def results(programme: Programme, query: str, count: int) -> list[int]:
    matches = search(query, CONSIDERED)
    ids, merit = np.asarray(matches.ids), np.asarray(matches.relevance)
    if programme.member and len(ids):
        blended = merit * (1 - TASTE_SHARE + TASTE_SHARE * programme.advice.scores(ids))
        # Exact titles stay first, in the catalogue's order, even those already rated.
        ids = ids[np.argsort(np.where(matches.exact, -np.inf, -blended), kind="stable")]
    return ids[:count].tolist()
