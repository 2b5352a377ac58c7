"""Search results: by content alone for guests, leaning towards their taste for members."""

import numpy as np

from catalog.search import BEST_KEYWORDS, Matches, search
from recommender.engine.serving.related import related
from recommender.serving.personaliser import Personaliser

LONGEST_QUERY = 200
CONSIDERED = 200
SUGGESTED = 7
# Taste scales relevance, so it settles near ties but cannot lift a poor match over a good one.
TASTE_SHARE = 0.3
# Fewer letters than this begin too many titles to count as asking for one.
SHORTEST_TITLE_SOUGHT = 5


def results(personaliser: Personaliser, query: str, count: int) -> list[int]:
    matches = _matches(personaliser, query, CONSIDERED, unfinished=False)
    ids, merit = matches.ids, matches.relevance
    if personaliser.is_personal and len(ids):
        blended = merit * (1 - TASTE_SHARE + TASTE_SHARE * personaliser.recommender.scores(ids))
        # Exact titles stay first, in the catalogue's order, even those already rated.
        ids = ids[np.argsort(np.where(matches.exact, -np.inf, -blended), kind="stable")]
    if matches.exact.any():
        # Some recipes follow an exact title with the films that they find closest to it.
        like = np.array(
            related(personaliser.live.model, personaliser.viewer, int(ids[0]), count), int
        )
        ids = np.append(ids, like[personaliser.allows(like) & ~np.isin(like, ids)])
    return ids[:count].tolist()


def suggestions(personaliser: Personaliser, typed: str) -> list[int]:
    return _matches(personaliser, typed, SUGGESTED, unfinished=True).ids.tolist()


def _matches(personaliser: Personaliser, query: str, count: int, unfinished: bool) -> Matches:
    """A film of a banned genre is found by its title, and in no other way."""
    barred = np.count_nonzero(~personaliser.allowed)
    found = search(
        query, count + int(barred), unfinished=unfinished, catalogue=personaliser.catalogue
    )
    by_title = (found.relevance > BEST_KEYWORDS) & (len(query) >= SHORTEST_TITLE_SOUGHT)
    kept = np.flatnonzero(personaliser.allows(found.ids) | found.exact | by_title)[:count]
    return Matches(found.ids[kept], found.relevance[kept], found.exact[kept])
