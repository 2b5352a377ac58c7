"""What a CSV layout declares, and the cells that several of them share."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath
from typing import NamedTuple

from accounts.feedback import HALF_STARS
from accounts.history.entries import BadRow, Entry, GenreChoice
from accounts.history.table import Row
from catalog.tables import Column, kinds

# A date that was written east of Greenwich can be tomorrow's here.
CLOCK_LEEWAY = timedelta(days=1)


class Layout(NamedTuple):
    service: str
    signature: Sequence[str]  # the headings that give it away
    columns: Sequence[Column]
    entry: Callable[[Row, PurePosixPath], Entry | GenreChoice]  # the path is in lower case
    # Raises Unreadable for a fault that shows only in the table as a whole.
    check: Callable[[Sequence[Row]], None] = lambda rows: None


def column(name: str, kind: kinds.Kind = kinds.text, *headings: str) -> Column:
    return Column(name, kind, headings, optional=True)


def stars(rating: float | None, out_of: int = 5) -> float | None:
    if not rating:
        return None
    if rating * 5 / out_of not in HALF_STARS:
        scale = "0.5 to 5 in halves" if out_of == 5 else f"1 to {out_of} in whole numbers"
        raise BadRow(f"the rating {rating:g} is not on the scale of {scale}")
    return rating * 5 / out_of


def moment(seconds: float | None) -> datetime | None:
    # Trakt writes 1 January 1970 for a date that is unknown.
    if not seconds or seconds < 0:
        return None
    if seconds > (datetime.now(UTC) + CLOCK_LEEWAY).timestamp():
        raise BadRow("its date is in the future")
    return datetime.fromtimestamp(seconds, UTC)
