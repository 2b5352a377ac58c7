"""What a column may hold.

A kind turns an array of cells, null where empty, into values. A cell that it cannot read becomes
null too, and is entered in `faults` with the cause.
"""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Kind = Callable[[pa.Array, dict[str, str]], pa.Array]
Parser = Callable[[str], float]  # raises ValueError with the cause

NOTHING = {"null", "na", "n/a", "#n/a", "nan", "none", "\\n", "-"}
GROUPED_DIGITS = re.compile(r"\d{1,3}([,.'’ \u00a0\u202f])\d{3}(\1\d{3})*")
NUMERIC_DATE = re.compile(r"([0-3]?\d)([/.-])([0-3]?\d)\2(\d{2,4}\b.*)")
# As seconds this is beyond the year 5000, and as milliseconds it is early in 1973.
MILLISECONDS_FROM = 1e11
# As seconds these all fall on 1 January 1970; as a spreadsheet's days they run from 1982 to 2064.
SPREADSHEET_DAYS = (30_000, 60_000)
SPREADSHEET_1970 = 25_569
# As seconds these all fall in August 1970; they are dates without separators.
COMPACT_DATES = (1900_01_01, 2100_12_31)


def text(cells: pa.Array, faults: dict[str, str]) -> pa.Array:
    """Any text, with é as one character however it was written; an empty cell gives ""."""
    return pc.utf8_normalize(cells, "NFC").fill_null("")


def label(cells: pa.Array, faults: dict[str, str]) -> pa.Array:
    """Text that repeats, such as a rater's name. It is read as a category."""
    return pc.utf8_normalize(cells, "NFC").dictionary_encode()


def whole(cells: pa.Array, faults: dict[str, str]) -> pa.Array:
    """An integer, also as 12.0, 1,200, R's 1e+05 or IMDb's tt0114709."""
    return _cast(cells, pa.int64()) or _parse(cells, faults, _whole, pa.int64())


def number(cells: pa.Array, faults: dict[str, str]) -> pa.Array:
    """A decimal number, with a point or a comma."""
    return _cast(cells, pa.float64()) or _parse(cells, faults, _number, pa.float64())


def moment(cells: pa.Array, faults: dict[str, str]) -> pa.Array:
    """Unix seconds, from seconds, milliseconds, spreadsheet days or dates (UTC unless stated)."""
    if not (values := _cast(cells, pa.float64())):
        dates = filter(None, map(NUMERIC_DATE.match, cells.unique().drop_null().to_pylist()))
        orders = set(map(_is_day_first, dates)) - {None}
        day_first = orders.pop() if len(orders) == 1 else None
        values = _parse(cells, faults, partial(_moment, day_first=day_first), pa.float64())
    least, most = pc.min_max(values).as_py().values()
    if least and SPREADSHEET_DAYS[0] <= least <= most <= SPREADSHEET_DAYS[1]:
        return pc.multiply(pc.subtract(values, SPREADSHEET_1970), 86_400)
    if least and COMPACT_DATES[0] <= least <= most <= COMPACT_DATES[1]:
        return _parse(cells, faults, _date, pa.float64())
    return pc.if_else(pc.greater(values, MILLISECONDS_FROM), pc.divide(values, 1000), values)


def _cast(cells: pa.Array, to: pa.DataType) -> pa.Array | None:
    """Convert plainly written cells at Arrow's speed; None if any needs a closer look."""
    with suppress(pa.ArrowInvalid):
        cells[:100].cast(to)  # Arrow is slow to fail on a long array
        if pc.all(pc.is_finite(values := cells.cast(to)), min_count=0).as_py():
            return values
    return None


def _parse(cells: pa.Array, faults: dict[str, str], parse: Parser, to: pa.DataType) -> pa.Array:
    distinct, values = cells.dictionary_encode(), []
    for cell in distinct.dictionary.to_pylist():
        try:
            values.append(None if cell.lower() in NOTHING else parse(cell))
        except ValueError as error:
            values.append(None)
            faults[cell] = str(error)
    return pa.array(values, to).take(distinct.indices)


def _whole(cell: str) -> int:
    if re.fullmatch(r"\d{1,3}\.\d{3}", cell):
        raise ValueError("could be thousands or a fraction; write it in digits alone")
    # Not a spreadsheet's 1.2E+05, which has been rounded.
    if re.fullmatch(r"\d(\.\d+)?e\+(0\d|1[0-4])", cell) and float(cell).is_integer():
        return int(float(cell))
    digits = re.sub(r"\D", "", cell) if GROUPED_DIGITS.fullmatch(cell) else cell
    if not (found := re.fullmatch(r"(?:tt|\+|')?(-?\d{1,18})(?:[.,]0+)?", digits)):
        raise ValueError("is not a whole number")
    return int(found[1])


def _number(cell: str) -> float:
    with suppress(ValueError):
        if math.isfinite(value := float(cell.replace(",", "."))):
            return value
    raise ValueError("is not a number")


def _is_day_first(date: re.Match[str]) -> bool | None:
    """What a date such as 25/12/2020 shows of its own order, and so of its column's."""
    day_first, month_first = int(date[1]) > 12 or date[2] == ".", int(date[3]) > 12
    return None if day_first == month_first else day_first


def _moment(cell: str, day_first: bool | None) -> float:
    if GROUPED_DIGITS.fullmatch(cell):
        return float(_whole(cell))
    if re.fullmatch(r"-?\d+([.,]\d+)?", cell):
        return _number(cell)
    if date := NUMERIC_DATE.match(cell):
        month, day = int(date[1]), int(date[3])
        if max(month, day) <= 12 and month != day and day_first is None:
            raise ValueError("could be day first or month first; write dates as 2024-12-31")
        if month > 12 or (day_first and day <= 12):
            month, day = day, month
        cell = f"{month}/{day}/{date[4]}"
    return _date(cell)


def _date(cell: str) -> float:
    try:
        when = datetime.fromisoformat(cell)
    except ValueError:
        when = _loosely_written_date(cell)
    return when.replace(tzinfo=when.tzinfo or UTC).timestamp()


def _loosely_written_date(cell: str) -> datetime:
    # pandas takes "now" and "20:15" for today, and gives the year 1 where none is written.
    if re.search(r"\d", cell) and not re.match(r"\d\d?:", cell):
        with suppress(ValueError, OverflowError):
            if (when := pd.Timestamp(cell)).year > 1:
                return when.to_pydatetime(warn=False)
    raise ValueError("is neither Unix time nor a date such as 2024-12-31")
