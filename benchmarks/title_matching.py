"""Measures matching by title and year between two data sets that both have IMDb ids.

    python -m benchmarks.title_matching ml-latest-small/ movietweetings/

The first set plays the catalogue. The ids, which the matcher is not shown, say what is right.
"""

import sys
from collections import Counter

from catalog.datasets import read_dataset
from catalog.matching import Fit, TitleIndex


def main(catalogue_path: str, incoming_path: str) -> None:

    catalogue = read_dataset(catalogue_path).films
    index = TitleIndex()
    for movie_id, film in catalogue.items():
        index.add(movie_id, [film.title, *film.other_titles], film.year)
    incoming = [film for film in read_dataset(incoming_path).films.values() if film.imdb_id]
    right: Counter[Fit] = Counter()
    wrong: Counter[Fit] = Counter()
    for film in incoming:
        match = index.match([film.title, *film.other_titles], film.year)
        if match and len(match.ids) == 1:
            (right if catalogue[match.ids[0]].imdb_id == film.imdb_id else wrong)[match.fit] += 1
    shared = {film.imdb_id for film in incoming} & {film.imdb_id for film in catalogue.values()}
    if not shared:
        sys.exit("The two sets share no IMDb ids.")
    for fit in Fit:
        print(f"{fit.name.lower():12} {right[fit]:6} right {wrong[fit]:4} wrong")
    print(f"Found {right.total() / len(shared):.1%} of the {len(shared):,} shared films")
    print(f"{wrong.total() / (right + wrong).total():.2%} of matches are wrong")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
