"""What a column may hold. A kind turns an array of cells, null where empty, into values."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

import dateutil.parser
import pyarrow as pa
import pyarrow.compute as pc

Kind = Callable[[pa.Array], pa.Array]

NOTHING = {"null", "na", "n/a", "#n/a", "nan", "none", "\\n", "-"}
GROUPED_DIGITS = re.compile(r"\d{1,3}([,.'’ \u00a0\u202f])\d{3}(\1\d{3})*")
NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2\d{2,4}\b")
# As seconds this is beyond the year 5000, and as milliseconds it is early in 1973.
MILLISECONDS_FROM = 1e11
# As seconds these all fall on 1 January 1970; as a spreadsheet's days they run from 1982 to 2064.
SPREADSHEET_DAYS = (30_000, 60_000)
SPREADSHEET_1970 = 25_569
# As seconds these all fall in August 1970; they are dates without separators.
COMPACT_DATES = (1900_01_01, 2100_12_31)


class BadCellError(ValueError):
    def __init__(self, cell: str, cause: str) -> None:
        super().__init__(cause)
        self.cell = cell


def text(cells: pa.Array) -> pa.Array:
    """Any text; an empty cell gives ""."""
    return _composed(cells).fill_null("")


def label(cells: pa.Array) -> pa.Array:
    """Text that repeats, such as a rater's name. It is read as a category."""
    return _composed(cells).dictionary_encode()


def whole(cells: pa.Array) -> pa.Array:
    """An integer, also as 12.0, 1,200, R's 1e+05 or IMDb's tt0114709."""
    return _convert(cells, pa.int64(), _whole)


def number(cells: pa.Array) -> pa.Array:
    """A decimal number, with a point or a comma."""
    return _convert(cells, pa.float64(), _number)


def moment(cells: pa.Array) -> pa.Array:
    """Unix seconds, from seconds, milliseconds, spreadsheet days or dates (UTC unless stated)."""
    values = _cast(cells, pa.float64())
    if values is None:
        day_first = _day_comes_first(cells.unique().drop_null().to_pylist())
        values = _parse_each(cells, pa.float64(), partial(_moment, day_first=day_first))
    least, most = pc.min_max(values).as_py().values()
    if least and SPREADSHEET_DAYS[0] <= least <= most <= SPREADSHEET_DAYS[1]:
        return pc.multiply(pc.subtract(values, SPREADSHEET_1970), 86_400)
    if least and COMPACT_DATES[0] <= least <= most <= COMPACT_DATES[1]:
        return _parse_each(cells, pa.float64(), _calendar_time)
    return pc.if_else(pc.greater(values, MILLISECONDS_FROM), pc.divide(values, 1000), values)


def _composed(cells: pa.Array) -> pa.Array:
    """Make é one character, where macOS may have written it as e and an accent."""
    return pc.utf8_normalize(cells, "NFC")


def _convert(cells: pa.Array, to: pa.DataType, parse: Callable[[str], float]) -> pa.Array:
    values = _cast(cells, to)
    return _parse_each(cells, to, parse) if values is None else values


def _cast(cells: pa.Array, to: pa.DataType) -> pa.Array | None:
    """Convert plainly written cells at Arrow's speed; None if any needs a closer look."""
    try:
        # Arrow is slow to fail on a long array, so a few cells are tried first.
        cells[:100].cast(to)
        values = cells.cast(to)
    except pa.ArrowInvalid:
        return None
    return values if pc.all(pc.is_finite(values), min_count=0).as_py() else None


def _parse_each(cells: pa.Array, to: pa.DataType, parse: Callable[[str], float]) -> pa.Array:
    distinct = cells.dictionary_encode()
    spellings = distinct.dictionary.to_pylist()
    values = [None if cell.lower() in NOTHING else parse(cell) for cell in spellings]
    return pa.array(values, to).take(distinct.indices)


def _whole(cell: str) -> int:
    if re.fullmatch(r"\d{1,3}\.\d{3}", cell):
        raise BadCellError(cell, "could be thousands or a fraction; write it in digits alone")
    # Not a spreadsheet's 1.2E+05, which has been rounded.
    if re.fullmatch(r"\d(\.\d+)?e\+(0\d|1[0-4])", cell) and float(cell).is_integer():
        return int(float(cell))
    digits = re.sub(r"\D", "", cell) if GROUPED_DIGITS.fullmatch(cell) else cell
    if not (found := re.fullmatch(r"(?:tt|\+|')?(-?\d{1,18})(?:[.,]0+)?", digits)):
        raise BadCellError(cell, "is not a whole number")
    return int(found[1])


def _number(cell: str) -> float:
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise BadCellError(cell, "is not a number")
    return value


def _day_comes_first(cells: list[str]) -> bool | None:
    """Let dates such as 25/12/2020 settle how the column's other dates are read."""
    dates = [found for cell in cells if (found := NUMERIC_DATE.match(cell))]
    day_first = any(int(date[1]) > 12 or date[2] == "." for date in dates)
    month_first = any(int(date[3]) > 12 for date in dates)
    return None if day_first == month_first else day_first


def _moment(cell: str, day_first: bool | None) -> float:
    if GROUPED_DIGITS.fullmatch(cell):
        return _whole(cell)
    if re.fullmatch(r"-?\d+([.,]\d+)?", cell):
        return _number(cell)
    numeric = NUMERIC_DATE.match(cell)
    if numeric and day_first is None and int(numeric[1]) != int(numeric[3]):
        raise BadCellError(cell, "could be day first or month first; write dates as 2024-12-31")
    return _calendar_time(cell, day_first=bool(numeric and day_first))


def _calendar_time(cell: str, day_first: bool = False) -> float:
    try:
        when = _date(cell, day_first)
    except (ValueError, OverflowError):
        raise BadCellError(cell, "is neither Unix time nor a date such as 2024-12-31") from None
    return when.replace(tzinfo=when.tzinfo or UTC).timestamp()


def _date(cell: str, day_first: bool) -> datetime:
    try:
        return datetime.fromisoformat(cell)
    except ValueError:
        # dateutil takes missing parts from `default`; the year 1 shows that none was written.
        when = dateutil.parser.parse(cell, dayfirst=day_first, default=datetime.min)
    if when.year == datetime.min.year:
        raise ValueError(cell)
    return when
