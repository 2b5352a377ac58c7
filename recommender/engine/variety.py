"""Keeps a list from being one series or one director, or opening on a sequel out of turn."""

from collections import deque

from recommender.engine.arrays import Ints, Mask
from recommender.engine.facts import Facts

STRETCH = 10
MOST_OF_A_KIND = 3  # from one series or director within a stretch


def varied(ranked: Ints, count: int, facts: Facts, seen: Mask) -> list[int]:
    """The first `count` of the ranked rows; a film that breaks a rule waits until it does not."""
    waiting = ranked.tolist()
    chosen: list[int] = []
    recent: deque[set[object]] = deque(maxlen=STRETCH - 1)

    def kinds(row: int) -> set[object]:
        return {int(facts.first_parts[row]), *facts.labels("directors", row)}

    def fits(row: int) -> bool:
        first = facts.first_parts[row]
        if not chosen and first != row and not seen[first]:
            return False
        return all(sum(kind in other for other in recent) < MOST_OF_A_KIND for kind in kinds(row))

    while waiting and len(chosen) < count:
        row = next(filter(fits, waiting), waiting[0])
        waiting.remove(row)
        chosen.append(row)
        recent.append(kinds(row))
    return chosen
