"""From bytes to text, and from text to cells that know their line."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from functools import reduce
from typing import IO, TextIO

import ftfy
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from catalog.tables.errors import BadInput, Source
from catalog.tables.header import LONGEST_LINE, Header

ENCODING_SAMPLE = 2**25  # bytes
BLOCK_CHARACTERS = 8_000_000
LONGEST_ROW = 500  # lines, for a review in a quoted cell
WIDEST_FOR_ARROW = 100  # columns; it sets room aside for each, even in an empty line

Faults = dict[int, str]  # what is wrong with a row, by its line


def open_text(file: IO[bytes]) -> TextIO:
    """Decode UTF-16 by its byte order mark, else UTF-8, else Windows-1252."""
    sample = bytearray(file.read(ENCODING_SAMPLE))
    while not sample[-1:].isascii() and (more := file.read(2)):  # to end on a whole character
        sample += more
    text, encoding = ftfy.guess_bytes(bytes(sample))
    file.seek(0)
    stream = io.TextIOWrapper(file, encoding)
    stream.read(text.startswith("\ufeff"))
    return stream


def read_cells(
    source: Source | str, stream: TextIO, header: Header
) -> Iterator[tuple[pa.Table, Faults]]:
    """Give the rows a block at a time: `line`, and the header's known columns as trimmed text.

    Empty cells are null, and empty rows are left out unless they have a fault.
    """
    line = header.line + 1
    while text := stream.read(BLOCK_CHARACTERS):
        text += (rest := stream.readline(LONGEST_LINE))
        if len(rest) == LONGEST_LINE:
            cause = f"the line is longer than {LONGEST_LINE:,} characters"
            raise BadInput(source, cause, line + text.count("\n"))
        faults: Faults = {}
        if "\0" in text:
            faults[line + text.count("\n", 0, text.index("\0"))] = "this is not text"
        # Arrow is many times faster, but only Python's parser notices a stray quotation mark.
        if header.line and ('"' in text or len(header.headings) > WIDEST_FOR_ARROW):
            table, line = _parse_quoted(text, stream, header, line, faults)
        else:
            table, line = _parse_plain(text, header, line, faults)
        yield _tidied(table, header, faults), faults


def _parse_plain(text: str, header: Header, first: int, faults: Faults) -> tuple[pa.Table, int]:
    """Give the rows, and the number of the line that follows them."""
    separator, width = header.separator, len(header.headings)
    if len(separator) > 1:
        text, separator = text.replace(separator, "\x1f"), "\x1f"
    ragged: dict[int, list[str]] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        # Where there is no quoting, the last cell may hold the separator, as Netflix's titles do.
        ragged[first + row.number - 1] = row.text.split(separator, -1 if header.line else width - 1)
        return "skip"

    content, names = text.encode(), [str(place) for place in range(width)]
    parsed = pyarrow.csv.read_csv(
        pa.py_buffer(content),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            quote_char=False,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )
    end = first + len(parsed) + len(ragged)
    lines = np.delete(np.arange(first, end, dtype=np.int32), [line - first for line in ragged])
    table = pa.table({"line": lines} | {name: parsed[at] for name, at in header.places.items()})
    if ragged:
        table = pa.concat_tables([table, _as_table(ragged, header, faults)]).sort_by("line")
    return table, end


def _parse_quoted(
    text: str, stream: TextIO, header: Header, line: int, faults: Faults
) -> tuple[pa.Table, int]:
    """The same, reading on in the stream if the text ends within a quoted cell."""
    pending, taken = deque(io.StringIO(text)), list[str]()

    def feed() -> Iterator[str]:
        while len(taken) < LONGEST_ROW:
            taken.append(pending.popleft() if pending else stream.readline(LONGEST_LINE))
            yield taken[-1]

    rows: dict[int, list[str]] = {}
    while pending:
        reader = csv.reader(feed(), delimiter=header.separator, skipinitialspace=True, strict=True)
        try:
            while pending:
                rows[line] = next(reader)
                line += len(taken)
                taken.clear()
        except csv.Error:
            rows[line], faults[line] = [], "a quotation mark is out of place"
            pending.extendleft(filter(None, reversed(taken[1:])))
            line += 1
            taken.clear()
    return _as_table(rows, header, faults), line


def _as_table(rows: dict[int, list[str]], header: Header, faults: Faults) -> pa.Table:
    width = len(header.headings)
    for line, row in rows.items():
        if len(row) > width and "".join(row[width:]).strip():
            faults[line] = (
                f"more cells than the header's {width}; "
                f"put quotation marks around a cell that holds {header.separator!r}"
            )
    columns = {
        name: pa.array([row[at] if at < len(row) else "" for row in rows.values()], pa.string())
        for name, at in header.places.items()
    }
    return pa.table({"line": pa.array(rows, pa.int32())} | columns)


def _tidied(table: pa.Table, header: Header, faults: Faults) -> pa.Table:
    trimmed = {name: pc.utf8_trim_whitespace(table[name]) for name in header.places}
    filled = {name: pc.not_equal(cells, "") for name, cells in trimmed.items()}
    columns = {name: pc.if_else(filled[name], cells, None) for name, cells in trimmed.items()}
    kept = reduce(pc.or_, filled.values(), pc.is_in(table["line"], pa.array(faults, pa.int32())))
    return pa.table({"line": table["line"]} | columns).filter(kept)
