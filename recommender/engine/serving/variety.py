"""Keeps a list from being one series or one director, or opening on a sequel out of turn."""

from collections import Counter
from collections.abc import Iterable, Iterator

from recommender.engine.arrays import Mask
from recommender.engine.serving.film_metadata import FilmMetadata

STRETCH = 10
MOST_OF_A_KIND = 3  # from one series or director within a stretch


def varied(ranked: Iterable[int], count: int, metadata: FilmMetadata, seen: Mask) -> list[int]:
    """The first `count` of the ranked rows; a film that breaks a rule waits until it does not.

    `ranked` is read only as far as is needed.
    """
    unread = map(int, ranked)
    waiting: list[int] = []
    chosen: list[int] = []
    kinds_chosen: list[set[int]] = []
    recent: Counter[int] = Counter()

    def kinds(row: int) -> set[int]:
        """Its directors and, as a negative number, its series."""
        return {~metadata.first_parts.item(row), *metadata.directors.carried_by(row)}

    def fits(row: int) -> bool:
        if not chosen and (first := metadata.first_parts[row]) != row and not seen[first]:
            return False
        return all(recent[kind] < MOST_OF_A_KIND for kind in kinds(row))

    def in_line() -> Iterator[int]:
        yield from waiting
        for row in unread:
            waiting.append(row)
            yield row

    while len(chosen) < count:
        if (row := next(filter(fits, in_line()), None)) is None:
            if not waiting:
                break
            row = waiting[0]
        waiting.remove(row)
        chosen.append(row)
        kinds_chosen.append(kinds(row))
        recent.update(kinds_chosen[-1])
        if len(chosen) >= STRETCH:
            recent.subtract(kinds_chosen[-STRETCH])
    return chosen
