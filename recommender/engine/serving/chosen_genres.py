"""The pull of the genres that a viewer chose. Ratings cannot teach it, so it is a stated rule."""

from recommender.engine.arrays import Floats, ratio
from recommender.engine.serving.film_metadata import FilmMetadata

FIRST_PULL = 3.5  # in log-odds, with no history
LASTING_PULL = 0.7
FADING_FILMS = 6  # the length of history at which half of the difference is left


def genre_pull(metadata: FilmMetadata, genres: tuple[str, ...], history_length: int) -> Floats:
    """Each film's bonus: larger where the chosen genres are most of what the film is."""
    strength = LASTING_PULL + (FIRST_PULL - LASTING_PULL) / (1 + history_length / FADING_FILMS)
    matches = metadata.genres.counts(metadata.genres.find(genres))
    purity = ratio(matches, metadata.genres.totals)
    return strength * (0.75 * matches.clip(max=1) + 0.25 * purity)
