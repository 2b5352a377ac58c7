"""Viewers' tags and MovieLens's tag genome."""

import pandas as pd

from catalog.datasets.folder import Folder
from catalog.datasets.ratings import MOVIE_ID, RATER
from catalog.datasets.shape import FilmRecord
from catalog.tables import Column, kinds, refuse
from catalog.text.words import distinct

TAG = Column("tag", optional=True)
TIME_UNREAD = Column("time", optional=True)
TAG_ID = Column("tag_id", kinds.whole, ("tagId",))
TAGS_KEPT = 25  # for each film, from viewers and again from the genome
RELEVANT = 0.7


def read_tags(folder: Folder) -> pd.DataFrame | None:
    """Count how often each film was given each tag."""
    if source := folder.find("tags.csv"):
        table = folder.read(source, (MOVIE_ID, TAG))
    elif source := folder.find("tags.dat"):
        table = folder.read(source, (RATER, MOVIE_ID, TAG, TIME_UNREAD), "::")
    else:
        return None
    tagged = table[table["tag"] != ""].assign(tag=lambda rows: rows["tag"].str.lower())
    return tagged.groupby(["movie_id", "tag"]).size().reset_index(name="count")


def read_genome(folder: Folder) -> pd.DataFrame | None:
    if not (source := folder.find("genome-scores.csv")):
        return None
    names = folder.read(folder.need("genome-tags.csv"), (TAG_ID, TAG)).drop_duplicates("tag_id")
    scores = folder.read(source, (MOVIE_ID, TAG_ID, Column("relevance", kinds.number)))
    rows = pd.Index(names["tag_id"]).get_indexer(pd.Index(scores["tag_id"]))
    refuse(source, scores, rows < 0, "tag {tag_id} is not in genome-tags.csv")
    tags = pd.Categorical(names["tag"])[rows]
    genome = scores.assign(tag=tags).astype({"relevance": "float32"})
    return genome[["movie_id", "tag", "relevance"]].reset_index(drop=True)


def add_tags(
    films: dict[int, FilmRecord], tags: pd.DataFrame | None, genome: pd.DataFrame | None
) -> None:
    """Give each film its most used tags, then its most relevant ones."""
    if tags is not None:
        _add_strongest(films, tags, "count")
    if genome is not None:
        _add_strongest(films, genome[genome["relevance"] >= RELEVANT], "relevance")


def _add_strongest(films: dict[int, FilmRecord], table: pd.DataFrame, strength: str) -> None:
    ordered = table.sort_values(strength, ascending=False, kind="stable")
    kept = ordered[ordered["movie_id"].isin(list(films))].groupby("movie_id").head(TAGS_KEPT)
    for movie_id, tag in zip(kept["movie_id"].tolist(), kept["tag"].tolist(), strict=True):
        films[movie_id].tags.append(tag)
    for movie_id in kept["movie_id"].unique():
        films[movie_id].tags = distinct(films[movie_id].tags)
