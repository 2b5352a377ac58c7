"""One spelling for each genre, whichever set it comes from."""

from collections.abc import Iterable
from itertools import pairwise

from catalog.text.words import distinct, squash, words

GENRES = (
    "Action",
    "Adventure",
    "Animation",
    "Biography",
    "Children",
    "Comedy",
    "Crime",
    "Documentary",
    "Drama",
    "Fantasy",
    "Film-Noir",
    "History",
    "Horror",
    "Music",
    "Musical",
    "Mystery",
    "Romance",
    "Sci-Fi",
    "Short",
    "Sport",
    "Thriller",
    "War",
    "Western",
)
SPELLINGS = {squash(name): name for name in GENRES} | {
    "animated": "Animation",
    "childrens": "Children",
    "family": "Children",
    "kids": "Children",
    "noir": "Film-Noir",
    "sciencefiction": "Sci-Fi",
    "sports": "Sport",
}
ADJECTIVES = {
    "anime": "Animation",
    "biographical": "Biography",
    "historical": "History",
    "romantic": "Romance",
    "slasher": "Horror",
    "superhero": "Action",
}
NOT_GENRES = {"imax", "nogenreslisted", "unknown", "na", "none", "null", "n", "-"}


def canonical_genres(names: Iterable[str]) -> list[str]:
    """Respell and sort genres. An operator's own, such as Giallo, are kept."""
    keyed = ((squash(name), name) for name in distinct(names))
    return sorted(
        {SPELLINGS.get(key, name.title()) for key, name in keyed if key not in NOT_GENRES}
    )


def genres_in(descriptions: Iterable[str]) -> list[str]:
    """Find the known genres in phrases such as "romantic comedy film" and "neo-noir"."""
    found = set()
    for description in descriptions:
        spelt = words(description)
        keys = (*spelt, *map("".join, pairwise(spelt)))
        found |= {(SPELLINGS | ADJECTIVES).get(key) for key in keys}
    return sorted(name for name in found if name)
