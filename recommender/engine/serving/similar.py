"""Which films to offer as like some others, and which of a viewer's likes to offer them for."""

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, best
from recommender.engine.history import History
from recommender.engine.serving.candidates import Retrieval, top_films
from recommender.engine.serving.film_metadata import FilmMetadata

ODDS_PER_LIKENESS = 8  # The dial between famous films and hidden gems works in log-odds.
CANDIDATES = 200
ANCHORS_CONSIDERED = 30
OLD_ANCHOR = 0.2  # what a like counts for as an anchor, however old it is
REDUNDANCY = 0.8  # the share of its merit that a film loses to an anchor close to it


def ranking(metadata: FilmMetadata, likeness: Floats) -> tuple[Retrieval, Floats]:
    """From each film's likeness to those asked about: the candidates, and every film's score."""
    scores = ODDS_PER_LIKENESS * likeness * metadata.standing
    return Retrieval([[top_films(scores)]], [CANDIDATES], scores[None]), scores


def anchors(metadata: FilmMetadata, history: History, count: int, eligible: Mask) -> Ints:
    """Liked films to head "Because you liked" rows: recent, loved and unlike each other."""
    # The offsets keep each factor above zero for any liked film.
    popularity, love = np.log(metadata.counts[history.films] + 2), history.stars - 3
    liked = history.liked & eligible
    merit = liked * (OLD_ANCHOR + history.recency(half_life=8)[0]) * love * popularity
    candidates = best(merit, min(ANCHORS_CONSIDERED, int(liked.sum())))
    films, merit = history.films[candidates], merit[candidates]
    links = (metadata.likeness.between(films, films) / metadata.likeness.close).clip(0, 1) ** 2
    chosen: list[int] = []
    for _ in range(min(count, len(films))):
        chosen.append(int(merit.argmax()))
        merit *= 1 - REDUNDANCY * links[chosen[-1]]
        merit[chosen] = -1
    return films[chosen]
