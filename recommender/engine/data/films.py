"""The catalogue as training sees it. A film's position here is its row in every array."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Floats, Ints
from recommender.engine.data.franchises import first_parts
from recommender.engine.data.labels import Labels

Names = Sequence[Sequence[str]]
WORD, SERIES_MARK = r"\b[^\W\d]{3,}\b", "§"
MOST_WORDS = 30_000
COMMONEST_WORDS = 0.2  # A word in a larger share of the films tells them apart too little.
TOPICS, TOPIC_WEIGHT = 24, 0.25  # of latent semantic analysis; weighed beside a genre
ERA_QUANTILES = [0.02, 0.1, 0.25, 0.45, 0.65, 0.8, 0.92, 0.99]  # of years: the eras' centres


@dataclass(frozen=True)
class Films:
    ids: Ints  # ascending
    titles: Sequence[str]
    years: Floats  # NaN where unknown
    genres: Names
    overviews: Sequence[str]
    directors: Names
    cast: Names
    tags: Names

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def genre_labels(self) -> Labels:
        return Labels.of(self.genres)

    @cached_property
    def director_labels(self) -> Labels:
        return Labels.of(self.directors, fewest_films=2)

    @cached_property
    def cast_labels(self) -> Labels:
        return Labels.of(self.cast, fewest_films=2)

    @cached_property
    def tag_labels(self) -> Labels:
        return Labels.of(self.tags, fewest_films=2)

    @cached_property
    def filled_years(self) -> Floats:
        known = self.years[~np.isnan(self.years)]
        typical = float(np.median(known)) if len(known) else 0.0
        return np.nan_to_num(self.years, nan=typical).astype(np.float32)

    @cached_property
    def first_parts(self) -> Ints:
        return first_parts(self.titles, self.filled_years, self.genres)

    @cached_property
    def series_labels(self) -> Labels:
        return Labels.of([[str(first)] for first in self.first_parts], fewest_films=2)

    @cached_property
    def words(self) -> sparse.csr_array:
        """TF-IDF of title, overview and tags: films × words, rows of unit length."""
        described = zip(self.titles, self.overviews, self.tags, strict=True)
        return _tf_idf([" ".join([title, title, text, *tags]) for title, text, tags in described])

    @cached_property
    def story_words(self) -> sparse.csr_array:
        """As `words`, with the series in place of the title, whose words make no films alike.

        An overview often repeats the title, so it is taken out of that too.
        """
        described = zip(self.titles, self.overviews, self.tags, self.first_parts, strict=True)
        return _tf_idf(
            [
                " ".join(
                    [_spaced(text).replace(_spaced(title), " "), *tags, f"{SERIES_MARK}{first}"]
                )
                for title, text, tags, first in described
            ],
            token_pattern=rf"{WORD}|{SERIES_MARK}\d+",
        )

    @cached_property
    def content_features(self) -> Floats:
        """Dense content features of each film: its genres, its era and its topics."""
        years = self.filled_years
        eras = np.quantile(years, ERA_QUANTILES)
        widths = np.maximum(np.gradient(eras), 1)
        closeness = np.exp(-(((years[:, None] - eras) / widths) ** 2))
        topics = leading_components(self.words, TOPICS)
        genres = self.genre_labels.matrix.toarray()
        return np.hstack([genres, closeness, topics * TOPIC_WEIGHT]).astype(np.float32)


def _spaced(text: str) -> str:
    """In lower case, with one space on each side of every word."""
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])


def _tf_idf(texts: Sequence[str], token_pattern: str = WORD) -> sparse.csr_array:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(
        stop_words="english",
        token_pattern=token_pattern,
        sublinear_tf=True,
        min_df=2,
        max_df=COMMONEST_WORDS,
        max_features=MOST_WORDS,
        dtype=np.float32,
    )
    try:
        return sparse.csr_array(vectorizer.fit_transform(texts))
    except ValueError:  # No word is shared by two films.
        return sparse.csr_array((len(texts), 0), dtype=np.float32)


def leading_components(matrix: sparse.csr_array, count: int) -> Floats:
    """Truncated SVD: each row's coordinates, scaled to a mean square of one."""
    from sklearn.utils.extmath import randomized_svd

    count = min(count, *matrix.shape)
    if not count or not matrix.nnz:
        return np.zeros((matrix.shape[0], 0), np.float32)
    rows, singular_values, _ = randomized_svd(matrix, count, n_iter=4, random_state=0)
    places = rows * singular_values
    return (places / np.sqrt(np.mean(places**2))).astype(np.float32)
