"""Guesses from titles and years which films continue which."""

import re
from collections.abc import Sequence

import numpy as np

from recommender.engine.arrays import Floats, Ints

_ARTICLE = re.compile(r"^(?:the|an?) ")
_NUMBER = r"(?:[2-9]|1[0-2]|i{2,3}|iv|vi{0,3}|ix|x|two|three|four|five)"
_PART = r"(?:part|vol\.?|volume|chapter|episode)"
_INSTALMENT = re.compile(rf",? (?:{_PART} \w+|{_NUMBER})(?= ?[:,-]|$| \d/\d).*|: .*| - .*")
# Words that follow a first film's title in the names of sequels, and seldom otherwise.
_CONTINUATION = re.compile(
    r"(?:s|³| (?:returns?|reloaded|revolutions|rises|forever|resurrection|again|strikes back"
    r"|salvation|legacy|the third|forever after|with a vengeance))$| (?:and the|in the) .*"
)
# Of those, the ones that unrelated films have too: "Toys", "Up in the Air".
_DOUBTFUL = re.compile(r"s$| in the ")
LONGEST_GAP = 20  # years from one instalment to the next


def first_parts(titles: Sequence[str], years: Floats, genres: Sequence[Sequence[str]]) -> Ints:
    """For each film, the row of the first in its series: its own, if it is not a sequel."""

    def continues(row: int, before: int, doubtful: bool) -> bool:
        own, earlier = set(genres[row]), set(genres[before])
        alike = 2 * len(own & earlier) >= min(len(own), len(earlier))
        if doubtful:
            alike = own == earlier or len(own & earlier) >= 2
        return alike and years[row] - years[before] <= LONGEST_GAP

    firsts = np.arange(len(titles), dtype=np.int32)
    series: dict[str, int] = {}  # stem → the latest instalment so far
    for row in np.argsort(years, kind="stable"):
        title = _ARTICLE.sub("", titles[row].casefold())
        stem = _INSTALMENT.sub("", title)
        short = _CONTINUATION.sub("", stem)
        # The very same title again is a remake.
        names = [name for name in (stem, short) if name != title and name in series]
        doubtful = bool(names and _DOUBTFUL.match(title, len(names[0])))
        if names and continues(row, before := series[names[0]], doubtful):
            firsts[row] = firsts[before]
            series[short] = row
        elif stem != short and not stem.endswith("s") and short not in series and " " in short:
            series[short] = row  # "Harry Potter and the …" has no film called "Harry Potter".
        series[stem] = row
    return firsts
