"""Reads a table as `catalog.tables` does, except that a bad row costs only itself."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from reprlib import repr as short
from typing import Any

import pyarrow as pa

from accounts.history.entries import BadRow, Unreadable, tidy
from accounts.history.files import MOST_ROWS, TOO_MANY_ROWS
from catalog.tables import BadInput, Column, kinds
from catalog.tables.layout import Layout, read_header

LONGEST_ROW = 500  # lines, for a review in a quoted cell
# A column is converted whole, since one date can settle how the others are read. Past this many
# bad spellings it is converted a cell at a time, which keeps the work linear.
RETRIES = 20


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, Any]  # by column name: a value, None, or the BadRow that reading it raises
    fault: str = ""

    def __contains__(self, name: str) -> bool:
        return name in self.cells

    def __getitem__(self, name: str) -> Any:
        if isinstance(value := self.cells.get(name), BadRow):
            raise BadRow(*value.args)
        return value


def has_columns(text: str, headings: Sequence[str]) -> bool:
    with suppress(BadInput, csv.Error):
        return bool(read_header(Path(), io.StringIO(text, None), [Column(h) for h in headings]))
    return False


def read_rows(
    text: str, file_name: str, signature: Sequence[str], columns: Sequence[Column]
) -> list[Row]:
    """The header is the first line that has all the signature's headings."""
    stream = io.StringIO(text, None)
    try:
        layout = read_header(Path(file_name), stream, [*map(Column, signature), *columns])
    except BadInput as error:
        raise Unreadable(f"{error}.") from None
    lines = list(islice(stream, MOST_ROWS + 1))
    if len(lines) > MOST_ROWS:
        raise Unreadable(TOO_MANY_ROWS)
    rows = list(_split(lines, layout))
    for column in columns:
        if column.name in layout.places:
            values = _values(column, {row.cells[column.name] for row in rows} - {""})
            for row in rows:
                row.cells[column.name] = values.get(row.cells[column.name])
    return rows


def _split(lines: list[str], layout: Layout) -> Iterator[Row]:
    start = 0
    while start < len(lines):
        ahead = (lines[place] for place in range(start, min(start + LONGEST_ROW, len(lines))))
        reader = csv.reader(ahead, delimiter=layout.separator, skipinitialspace=True, strict=True)
        try:
            cells, length, fault = [tidy(cell) for cell in next(reader)], reader.line_num, ""
        except csv.Error:
            cells, length, fault = [], 1, "a quotation mark is out of place"
        if any(cells[layout.width :]):
            fault = f"it has too many cells; put quotation marks around a “{layout.separator}”"
        if fault or any(cells):
            cells += [""] * layout.width
            named = {name: cells[place] for name, place in layout.places.items()}
            yield Row(layout.first_line + start, named, fault)
        start += length


def _values(column: Column, cells: set[str]) -> dict[str, Any]:
    """Each spelling's value."""
    values: dict[str, Any] = {}
    batches = [sorted(cells)]
    while batches:
        batch = batches.pop()
        try:
            converted = column.kind(pa.array(batch, pa.string())).to_pylist()
            values.update(zip(batch, converted, strict=True))
        except kinds.BadCellError as error:
            values[error.cell] = BadRow(f"{column.heading} {short(error.cell)} {error}")
            batch.remove(error.cell)
            batches += [batch] if len(values) < RETRIES else [[cell] for cell in batch]
    return values
