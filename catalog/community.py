"""The community's ratings: one Parquet file, keyed by the set's own film ids."""

import hashlib
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from django.core.files import File

from catalog.datasets import RatingSet
from catalog.datasets.ratings import latest_only
from catalog.models import CommunitySet, Duplicate, Film

STORED = {"rater": "int32", "movie_id": "int64", "stars": "float32", "time": "float64"}


def load_ratings() -> pd.DataFrame:
    """Give rater, film_id (a Film's pk), stars and time (NaN if unknown), in file order.

    Ratings of films that an admin has since deleted are left out.
    """
    while True:
        community = CommunitySet.current()
        pairs = list(Film.objects.exclude(community_id=None).values_list("community_id", "pk"))
        merged = list(
            Duplicate.objects.exclude(community_id=None).values_list("community_id", "film")
        )
        # Had an import landed between the queries, the ids would belong to another set.
        if community == CommunitySet.current():
            break
    if community is None:
        ratings = pd.DataFrame({name: np.empty(0, dtype) for name, dtype in STORED.items()})
    else:
        with community.file.open("rb") as file:
            ratings = pd.read_parquet(file)
    # A merge between the two queries would list one movie id twice.
    films = list(dict(pairs + merged).items())
    movie_ids, film_ids = np.array(films, dtype=np.int64).reshape(-1, 2).T
    rows = pd.Index(movie_ids).get_indexer(pd.Index(ratings.pop("movie_id")))
    if (rows < 0).any():
        ratings, rows = ratings[rows >= 0].reset_index(drop=True), rows[rows >= 0]
    ratings.insert(1, "film_id", film_ids[rows])
    if not merged:
        return ratings
    # A rater who rated both halves of a merged film counts once.
    of_merged_films = ratings["film_id"].isin([film_id for _, film_id in merged])
    return latest_only(ratings, "film_id", among=of_merged_films)


def rating_summaries(ratings: pd.DataFrame, merged: Mapping[int, int]) -> dict[int, dict[str, Any]]:
    """Give rating_count and rating_mean by movie id.

    `merged` gives a film's own movie id by its duplicates'. A rater of both counts once.
    """
    if merged:
        ratings = ratings.assign(movie_id=ratings["movie_id"].replace(merged))
        ratings = latest_only(ratings, "movie_id", among=ratings["movie_id"].isin(merged.values()))
    totals = ratings.groupby("movie_id")["stars"].agg(["size", "sum"])
    return {
        movie_id: {"rating_count": count, "rating_mean": round(stars / count, 4)}
        for movie_id, count, stars in totals.itertuples()
    }


def joint_summary(community: CommunitySet, movie_ids: Sequence[int]) -> dict[str, Any]:
    """Give rating_count and rating_mean for entries of the stored set that are one film."""
    with community.file.open("rb") as file:
        ratings = pd.read_parquet(file, filters=[("movie_id", "in", movie_ids)])
    own, *duplicates = movie_ids
    return rating_summaries(ratings, dict.fromkeys(duplicates, own))[own]


def store(dataset: RatingSet) -> CommunitySet:
    """Write a set's ratings to storage, and describe them in a row that is not yet saved."""
    ratings = dataset.ratings[list(STORED)].astype(STORED)
    digest = hashlib.sha256()
    for name in STORED:
        digest.update(np.ascontiguousarray(ratings[name]).data)
    community = CommunitySet(
        name=dataset.name[:200],
        credit=dataset.credit,
        fingerprint=digest.hexdigest(),
        rating_count=len(ratings),
        rater_count=ratings["rater"].nunique(),
        film_count=len(dataset.films),
        original_scale=str(dataset.scale),
    )
    with tempfile.TemporaryFile() as file:
        ratings.to_parquet(file, index=False, compression="zstd")
        community.file.save(f"{community.fingerprint[:16]}.parquet", File(file), save=False)
    return community
