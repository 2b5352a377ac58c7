"""What an import layout is, and how a table's rows become entries.

A new layout is a module like `movielens.py`, and a line in this package's `LAYOUTS`.
"""

import io
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import pyarrow as pa

from accounts.feedback import HALF_STARS
from accounts.history.entries import BadRow, Entry, GenreChoice, Name, Skipped, Unreadable, tidy
from accounts.history.files import MOST_ROWS, TOO_MANY_ROWS
from catalog.tables import BadInput, Column, kinds
from catalog.tables.cells import Faults, read_cells
from catalog.tables.header import Header, MissingColumns, read_header

DAY = 86_400  # seconds
YEARS = range(1870, 2200)
IDS = range(1, 2**31)

Parsed = Entry | GenreChoice | Skipped


class ImportLayout(NamedTuple):
    service: str
    # From a file's text and path to what it says, or to None if it is not in this layout.
    read: Callable[[str, PurePosixPath], list[Parsed] | None]


@dataclass
class ExportRow:
    """One row of an export. A bad rating costs the row; a bad date, year or id only itself."""

    place: str  # such as "Line 2 of ratings.csv"
    fault: str = ""
    values: dict[str, Any] = field(default_factory=dict)  # by column, for those that the file has
    unreadable: dict[str, str] = field(default_factory=dict)  # the cause, by column
    left_out: list[str] = field(default_factory=list)

    def __contains__(self, column: str) -> bool:
        return column in self.values

    def text(self, column: str) -> str:
        return tidy(self.values.get(column, ""))

    def stars(self, column: str, out_of: int = 5) -> float | None:
        if column in self.unreadable:
            raise BadRow(self.unreadable[column])
        if not (rating := self.values.get(column)):
            return None
        if rating * 5 / out_of not in HALF_STARS:
            scale = "0.5 to 5 in halves" if out_of == 5 else f"1 to {out_of} in whole numbers"
            raise BadRow(f"the rating {rating:g} is not on the scale of {scale}")
        return rating * 5 / out_of

    def year(self) -> int | None:
        return self._within("year", YEARS, "its year is not a film's")

    def id(self, column: str) -> int | None:
        return self._within(column, IDS, "an id is out of range")

    def date(self, column: str, earliest: int = DAY) -> datetime | None:
        """Some services write 1 January 1970 for "unknown". East of here it may be tomorrow."""
        plausible = range(earliest, int(time.time()) + DAY)
        seconds = self._within(column, plausible, "its date is in the future, or too long ago")
        return datetime.fromtimestamp(seconds, UTC) if seconds else None

    def _within(self, column: str, plausible: range, cause: str) -> Any:
        if column in self.unreadable:
            self.left_out.append(self.unreadable[column])
        elif value := self.values.get(column):
            if plausible.start <= value < plausible.stop:
                return value
            self.left_out.append(cause)
        return None


ReadRow = Callable[[ExportRow, PurePosixPath], Parsed]  # the path is in lower case
# Raises Unreadable for a fault that shows only in the table as a whole.
CheckTable = Callable[[Header, Sequence[ExportRow]], None]


def table_layout(
    service: str, columns: Sequence[Column], read_row: ReadRow, check: CheckTable | None = None
) -> ImportLayout:
    """A CSV layout, which is recognised by the headings of its columns that are not optional."""

    def read(text: str, path: PurePosixPath) -> list[Parsed] | None:
        stream, where = io.StringIO(text), f"Line {{}} of {path}"
        try:
            header = read_header(str(path), stream, columns)
            if text.count("\n") > MOST_ROWS:
                raise Unreadable(TOO_MANY_ROWS)
            blocks = read_cells(str(path), stream, header)
            rows = [row for block in blocks for row in export_rows(*block, columns, where)]
        except MissingColumns:
            return None
        except BadInput as error:
            raise Unreadable(f"{error}.") from None
        if check:
            check(header, rows)
        return [parse_row(row, path, read_row) for row in rows]

    return ImportLayout(service, read)


def optional(name: str, kind: kinds.Kind = kinds.text, *headings: str) -> Column:
    return Column(name, kind, headings, optional=True)


def export_rows(
    cells: pa.Table, faults: Faults, columns: Sequence[Column], where: str
) -> list[ExportRow]:
    """Convert a column at a time, since one date can settle how the others are read."""
    lines = cells["line"].to_pylist()
    rows = [ExportRow(where.replace("{}", str(line), 1), faults.get(line, "")) for line in lines]
    for column in columns:
        if column.name in cells.column_names:
            written = cells[column.name].combine_chunks()
            values, causes = column.convert(written)
            for row, cell, value in zip(rows, written.to_pylist(), values.to_pylist(), strict=True):
                row.values[column.name] = value
                if cell in causes:
                    row.unreadable[column.name] = causes[cell]
    return rows


def parse_row(row: ExportRow, path: PurePosixPath, read_row: ReadRow) -> Parsed:
    try:
        if row.fault:
            raise BadRow(row.fault)
        parsed = read_row(row, PurePosixPath(str(path).lower()))
        if isinstance(parsed, Entry) and not str(parsed.name):
            raise BadRow("it names no film")
    except BadRow as error:
        return Skipped(Name(row.text("title")), f"{row.place}: {error}.")
    if isinstance(parsed, Entry) and row.left_out:
        return parsed._replace(note=f"{row.place}: {'; '.join(row.left_out)}. The rest was kept.")
    return parsed
