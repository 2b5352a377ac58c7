"""Readers that turn each layout of rating set into one shape. None touches the database."""

from catalog.datasets.ratings import read_film_ids, read_pairs, read_ratings
from catalog.datasets.recognise import read_dataset
from catalog.datasets.shape import FilmRecord, RatingScale, RatingSet

__all__ = [
    "FilmRecord",
    "RatingScale",
    "RatingSet",
    "read_dataset",
    "read_film_ids",
    "read_pairs",
    "read_ratings",
]
