"""Trakt's JSON files. Each is a list of items, whose fields tell what they record."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from accounts.history.dated_feedback import DatedFeedback
from accounts.history.entries import (
    TELEVISION,
    BadRow,
    Entry,
    Name,
    NotHistory,
    Skipped,
    Unreadable,
    tidy,
)
from accounts.history.files import MOST_ROWS, TOO_MANY_ROWS
from accounts.history.layouts.base import moment, stars

SERVICE = "Trakt"
OBJECTS_AN_ITEM = 8

Title = Annotated[str, BeforeValidator(lambda value: tidy(str(value or "")))]
Id = Annotated[int | None, BeforeValidator(lambda value: str(value or "").lstrip("t") or None)]


class Ids(BaseModel):
    imdb: Id = None
    tmdb: Id = None


class Work(BaseModel):
    title: Title = ""
    year: int | None = None
    ids: Ids | None = None


class Item(BaseModel):
    movie: Work | None = None
    show: Work | None = None
    rating: float | None = Field(None, allow_inf_nan=False)
    rated_at: datetime | None = None
    watched_at: datetime | None = None
    last_watched_at: datetime | None = None
    listed_at: datetime | None = None
    hidden_at: datetime | None = None


def read(text: str, path: PurePosixPath) -> Iterator[Entry | Skipped]:
    items = _load(text)
    where = str(path).lower()
    is_watchlist = "watchlist" in where
    is_hidden = "hidden" in where and "recommendations" in where
    telling = {"rating", "watched_at", "last_watched_at"}
    if not isinstance(items, list) or not (
        is_watchlist or is_hidden or any(isinstance(i, dict) and telling & i.keys() for i in items)
    ):
        raise NotHistory(
            "It holds none of Trakt's ratings or watched films. "
            "If it is a watchlist, call it watchlist.json."
        )
    for number, fields in enumerate(items, 1):
        name = Name()
        try:
            item = _item(fields)
            name = _name(item.movie or item.show or Work())
            if item.show and not item.movie:
                yield Skipped(name, TELEVISION)
            else:
                yield Entry(name.checked(), _feedback(item, is_watchlist, is_hidden))
        except BadRow as error:
            yield Skipped(name, f"Item {number} of {path}: {error}.")


def _load(text: str) -> Any:
    # Counted first, since parsed JSON takes many times the memory of its text.
    if text.count("{") + text.count("[") > OBJECTS_AN_ITEM * MOST_ROWS:
        raise Unreadable(TOO_MANY_ROWS)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Unreadable(f"Its JSON is broken at line {error.lineno}: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise Unreadable("Its JSON is not a list of films.") from None


def _item(fields: Any) -> Item:
    try:
        return Item.model_validate(fields)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise BadRow(f"{field or 'it'} cannot be read") from None


def _name(work: Work) -> Name:
    ids = work.ids or Ids()
    return Name(work.title, work.year, ids.imdb, ids.tmdb)


def _feedback(item: Item, is_watchlist: bool, is_hidden: bool) -> DatedFeedback:
    if given := stars(item.rating, 10):
        return DatedFeedback.watched(_moment(item.rated_at), given)
    if item.model_fields_set & {"watched_at", "last_watched_at"}:
        return DatedFeedback.watched(_moment(item.watched_at or item.last_watched_at))
    # Other lists' items look the same as these, so the file's name has to tell.
    if is_watchlist:
        return DatedFeedback(watchlist=True, updated_at=_moment(item.listed_at))
    if is_hidden:
        return DatedFeedback(dismissed=True, updated_at=_moment(item.hidden_at))
    raise BadRow("it has no rating")


def _moment(when: datetime | None) -> datetime | None:
    return moment(when.replace(tzinfo=when.tzinfo or UTC).timestamp()) if when else None
