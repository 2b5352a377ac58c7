"""Works out where a table's header is, what separates its cells and which column is which."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TextIO

from catalog.tables import kinds
from catalog.tables.errors import BadInput, Source

SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # lines
LONGEST_LINE = 100_000  # characters


@dataclass(frozen=True)
class Column:
    name: str
    kind: kinds.Kind = kinds.text
    headings: tuple[str, ...] = ()  # what files call it besides its name, the usual one first
    optional: bool = False  # the column may be absent, and its cells empty

    @property
    def heading(self) -> str:
        return self.headings[0] if self.headings else self.name


@dataclass(frozen=True)
class Layout:
    separator: str
    width: int
    places: dict[str, int]  # by column name; absent columns are left out
    first_line: int = 1
    quoted: bool = False


def read_header(source: Source, stream: TextIO, columns: Sequence[Column]) -> Layout:
    """Read up to and including the header, passing over any title or notes above it."""
    required = [column for column in columns if not column.optional]
    closest: tuple[int | None, list[Column]] = (None, required)
    for number in range(1, HEADER_WITHIN + 1):
        line = stream.readline(LONGEST_LINE)
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            places = _places(cells, columns)
            missing = [column for column in required if column.name not in places]
            if not missing:
                _refuse_repeats(source, number, [cells[place] for place in places.values()], cells)
                return Layout(separator, len(cells), places, number + 1, quoted=True)
            if len(missing) < len(closest[1]):
                closest = (number, missing)
    lacking = " or ".join(column.heading for column in closest[1])
    wanted = ",".join(column.heading for column in required)
    cause = f"no {lacking} column; the header row needs at least {wanted}"
    raise BadInput(source, cause, closest[0] or 1)


def _places(cells: list[str], columns: Sequence[Column]) -> dict[str, int]:
    found = [_plain(cell) for cell in cells]
    places = {}
    for column in columns:
        names = (_plain(heading) for heading in (*column.headings, column.name))
        if name := next((name for name in names if name in found), None):
            places[column.name] = found.index(name)
    return places


def _refuse_repeats(source: Source, line: int, used: list[str], cells: list[str]) -> None:
    for heading in used:
        if sum(_plain(cell) == _plain(heading) for cell in cells) > 1:
            raise BadInput(source, f"two columns are called {heading}; remove one", line)


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())
