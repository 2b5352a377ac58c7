"""Finds a table's header: its line, its separator, and which column is which."""

import csv
import re
from collections.abc import Sequence
from reprlib import repr as short
from typing import NamedTuple, TextIO

import pyarrow as pa

from catalog.tables import kinds
from catalog.tables.errors import BadInput, Source

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # lines
LONGEST_LINE = 100_000  # characters


class Column(NamedTuple):
    name: str
    kind: kinds.Kind = kinds.text
    headings: tuple[str, ...] = ()  # what files call it besides its name, the usual one first
    optional: bool = False  # the column may be absent, and its cells empty

    @property
    def heading(self) -> str:
        return self.headings[0] if self.headings else self.name

    def convert(self, cells: pa.Array) -> tuple[pa.Array, dict[str, str]]:
        """The values, null where a cell is unreadable, and what is wrong with each such cell."""
        faults: dict[str, str] = {}
        values = self.kind(cells, faults)
        return values, {cell: f"{self.heading} {short(cell)} {why}" for cell, why in faults.items()}


class Header(NamedTuple):
    line: int  # 0 for a file with neither header nor quoting
    separator: str
    headings: list[str]
    places: dict[str, int]  # by column name; absent columns are left out


class MissingColumns(BadInput):
    """No line has all the headings that are required."""


def read_header(source: Source | str, stream: TextIO, columns: Sequence[Column]) -> Header:
    """Read to the end of the line that names the most columns, passing over any notes above it."""
    required = [column for column in columns if not column.optional]
    names = {column.name: [*map(_plain, (*column.headings, column.name))] for column in columns}
    lines = [stream.readline(LONGEST_LINE) for _ in range(HEADER_WITHIN)]
    header = max(
        (
            _as_header(number, line, separator, names)
            for number, line in enumerate(lines, 1)
            for separator in SEPARATORS
        ),
        key=lambda each: (sum(column.name in each.places for column in required), len(each.places)),
    )
    if lacking := " or ".join(each.heading for each in required if each.name not in header.places):
        wanted = ",".join(column.heading for column in required)
        cause = f"no {lacking} column; the header row needs at least {wanted}"
        is_binary = "\0" in "".join(lines)
        raise MissingColumns(source, "this is not text" if is_binary else cause, header.line)
    found = [*map(_plain, header.headings)]
    for place in header.places.values():
        if found.count(found[place]) > 1:
            cause = f"two columns are called {header.headings[place]}; remove one"
            raise BadInput(source, cause, header.line)
    stream.seek(0)
    for _ in range(header.line):
        stream.readline(LONGEST_LINE)
    return header


def _as_header(number: int, line: str, separator: str, names: dict[str, list[str]]) -> Header:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    found = {_plain(cell): place for place, cell in reversed([*enumerate(cells)])}
    places = {name: found[key] for name in names for key in reversed(names[name]) if key in found}
    return Header(number, separator, cells, places)


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())
