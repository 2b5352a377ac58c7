"""Cuts text into rows of cells, a block at a time, keeping each row's line number."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from catalog.tables.errors import BadInput, Source
from catalog.tables.layout import LONGEST_LINE, Layout

BLOCK_CHARACTERS = 8_000_000
BLOCK_ROWS = 200_000
NO_TEXT = pa.scalar(None, pa.string())


@dataclass(frozen=True)
class Block:
    """Rows that may differ in length. Cells are trimmed, and null where empty."""

    cells: pa.Array
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    lines: NDArray[np.int32]

    @classmethod
    def of(cls, rows: pa.ListArray, lines: Iterable[int]) -> Block:
        """Gather the rows that hold anything."""
        cells = pc.utf8_trim_whitespace(rows.values)
        filled = pc.not_equal(cells, "")
        filled_before = np.concatenate([[0], filled.to_numpy(zero_copy_only=False).cumsum()])
        offsets = rows.offsets.to_numpy()
        kept = np.diff(filled_before[offsets]) > 0
        numbers = np.asarray(lines, dtype=np.int32)
        cells = pc.if_else(filled, cells, NO_TEXT)
        return cls(cells, offsets[:-1][kept], offsets[1:][kept], numbers[kept])

    @property
    def width(self) -> int:
        return int((self.ends - self.starts).max(initial=0))

    def column(self, place: int | None) -> pa.Array:
        if place is None:
            return pa.nulls(len(self.lines), pa.string())
        positions = self.starts + place
        return self.cells.take(pa.array(positions, mask=positions >= self.ends))


def read_blocks(source: Source, stream: TextIO, layout: Layout) -> Iterator[Block]:
    """Split with Arrow for as long as no cell is quoted, which in ratings files is to the end."""
    line = layout.first_line
    # Where there is no quoting, the last cell may hold the separator, as Netflix's titles do.
    most_splits = None if layout.quoted else layout.width - 1
    while text := stream.read(BLOCK_CHARACTERS):
        rest = stream.readline(LONGEST_LINE)
        text += rest
        if len(rest) == LONGEST_LINE:
            cause = f"the line is longer than {LONGEST_LINE:,} characters"
            raise BadInput(source, cause, line + text.count("\n"))
        if "\0" in text:
            raise BadInput(source, "this is not text", line + text.count("\n", 0, text.index("\0")))
        if layout.quoted and '"' in text:
            yield from _quoted_blocks(source, chain(io.StringIO(text), stream), layout, line)
            return
        lines = pc.split_pattern(pa.array([text.removesuffix("\n")]), "\n").values
        rows = pc.split_pattern(lines, layout.separator, max_splits=most_splits)
        yield Block.of(rows, np.arange(line, line + len(rows)))
        line += len(rows)


def _quoted_blocks(
    source: Source, text: Iterable[str], layout: Layout, first_line: int
) -> Iterator[Block]:
    reader = csv.reader(text, delimiter=layout.separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    lines: list[int] = []
    line = first_line
    try:
        for row in reader:
            if len(rows) == BLOCK_ROWS:
                yield Block.of(pa.array(rows, pa.list_(pa.string())), lines)
                rows, lines = [], []
            rows.append(row)
            lines.append(line)
            line = first_line + reader.line_num
    except csv.Error as error:
        raise BadInput(source, f"a quotation mark is out of place ({error})", line) from None
    yield Block.of(pa.array(rows, pa.list_(pa.string())), lines)
