"""A small made-up world in which the right picks are known: each rater is a fan of one genre."""

import csv
from pathlib import Path

import numpy as np

GENRES = ["Action", "Horror", "Comedy", "Romance", "Animation", "Drama"]
FILMS_PER_GENRE = 40
RATERS = 150
THEMES = {
    "Action": "heist chase explosion",
    "Horror": "haunted curse scream",
    "Comedy": "wedding prank mishap",
    "Romance": "letters longing courtship",
    "Animation": "dinosaur toys talking",
    "Drama": "family grief inheritance",
}
ADJECTIVES = ["Silent", "Crimson", "Last", "Hidden", "Broken", "Golden", "Distant", "Wild"]
NOUNS = {
    "Action": ["Pursuit", "Vault", "Convoy", "Target", "Strike"],
    "Horror": ["Cellar", "Séance", "Crypt", "Howl", "Ritual"],
    "Comedy": ["Picnic", "Blunder", "Roommate", "Holiday", "Alibi"],
    "Romance": ["Waltz", "Promise", "Postcard", "Embrace", "Summer"],
    "Animation": ["Penguin", "Robot", "Dragon", "Balloon", "Otter"],
    "Drama": ["Harvest", "Verdict", "River", "Debt", "Orchard"],
}


def genre_of(movie_id):
    """Ids run from 1, forty to a genre; lower ids within a genre are rated more often."""
    return GENRES[(movie_id - 1) // FILMS_PER_GENRE]


def films():
    """Rows of (id, title, year, genre, overview, director, cast)."""
    for movie_id in range(1, len(GENRES) * FILMS_PER_GENRE + 1):
        genre, place = genre_of(movie_id), (movie_id - 1) % FILMS_PER_GENRE
        title = f"{ADJECTIVES[place % 8]} {NOUNS[genre][place // 8]}"
        cast = [f"{genre} Actor {place % 7}", f"{genre} Actor {7 + place % 5}"]
        overview = f"A tale of {THEMES[genre]}."
        yield movie_id, title, 1980 + place, genre, overview, f"{genre} Director {place % 10}", cast


def ratings():
    """Rows of (rater, film id, stars, time)."""
    random = np.random.default_rng(7)
    ids = np.arange(1, len(GENRES) * FILMS_PER_GENRE + 1)
    fame = 1 / (4 + (ids - 1) % FILMS_PER_GENRE)
    quality = random.normal(0, 0.3, len(ids))
    for rater in range(1, RATERS + 1):
        own = (ids - 1) // FILMS_PER_GENRE == rater % len(GENRES)
        appeal = fame * np.where(own, 25, 1)
        time = 1_000_000_000 + rater * 100_000
        for row in random.choice(len(ids), 24, replace=False, p=appeal / appeal.sum()):
            time += int(random.choice([60, 60, 60, 200_000]))
            stars = (4.4 if own[row] else 2.4) + quality[row] + random.normal(0, 0.4)
            yield rater, int(ids[row]), float(np.clip(round(stars * 2) / 2, 0.5, 5)), time


def write_dataset(folder):
    """Write the world in MovieLens's layout."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    tables = {
        "movies.csv": [
            ("movieId", "title", "genres"),
            *((id_, f"{title} ({year})", genre) for id_, title, year, genre, *_ in films()),
        ],
        "details.csv": [
            ("movieId", "overview", "director", "cast"),
            *((id_, plot, director, "|".join(cast)) for id_, *_, plot, director, cast in films()),
        ],
        "ratings.csv": [("userId", "movieId", "rating", "timestamp"), *ratings()],
    }
    for name, rows in tables.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    return folder
