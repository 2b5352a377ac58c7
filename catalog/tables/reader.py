from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator, Sequence
from reprlib import repr as short
from typing import IO

import charset_normalizer
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from catalog.tables.blocks import Block, read_blocks
from catalog.tables.errors import BadInput, Source, reading
from catalog.tables.kinds import BadCellError
from catalog.tables.layout import Column, Layout, read_header
from jobs.progress import Progress, silent

ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
ENCODING_SAMPLE = 8_000_000  # bytes
LARGEST_FILE = 4_000_000_000  # bytes; MovieLens 32M's ratings take 0.9 GB


def read_table(
    source: Source,
    columns: Sequence[Column],
    *,
    separator: str | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Read the given columns into a frame whose index is each row's line number.

    The header, separator and encoding are found by looking. Giving a `separator` says that the
    file has neither header nor quoting, and holds exactly these columns in this order.
    An integer column with empty cells comes back as floats, with NaN for them.
    """
    try:
        with reading(source):
            parts = list(_read_parts(source, columns, separator, progress))
    except UnicodeError:
        raise BadInput(source, "the text is in mixed encodings; save it as UTF-8") from None
    table = pa.concat_tables(parts)
    del parts  # so that Arrow can free each column as pandas takes it over
    return table.to_pandas(split_blocks=True, self_destruct=True).set_index("line")


def _read_parts(
    source: Source, columns: Sequence[Column], separator: str | None, progress: Progress
) -> Iterator[pa.Table]:
    stage = f"Reading {source.name}"
    with source.open("rb") as file:
        size = _size(source)
        if size > LARGEST_FILE:
            raise BadInput(source, f"the file is larger than {LARGEST_FILE / 1e9:g} GB")
        stream = io.TextIOWrapper(file, _encoding(source, file))
        if separator:
            places = {column.name: place for place, column in enumerate(columns)}
            layout = Layout(separator, len(columns), places)
        else:
            layout = read_header(source, stream, columns)
        # A table with no rows still has its columns and their types.
        yield _convert(source, Block.of(pa.array([], pa.list_(pa.string())), []), columns, layout)
        for block in read_blocks(source, stream, layout):
            _refuse_spare_cells(source, block, layout)
            yield _convert(source, block, columns, layout)
            progress(stage, file.tell() / size)
    progress(stage, 1)


def _size(source: Source) -> int:
    if isinstance(source, zipfile.Path):
        return source.root.getinfo(source.at).file_size
    return source.stat().st_size


def _encoding(source: Source, file: IO[bytes]) -> str:
    sample = file.read(ENCODING_SAMPLE) + file.readline(ENCODING_SAMPLE)
    file.seek(0)
    match = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS, threshold=1).best()
    if match is None or sample.startswith(b"PK\x03\x04"):
        raise BadInput(source, "this is not text; save it as CSV")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def _refuse_spare_cells(source: Source, block: Block, layout: Layout) -> None:
    for place in range(layout.width, block.width):
        spare = np.flatnonzero(block.column(place).is_valid())
        if len(spare):
            cause = (
                f"more cells than the header's {layout.width}; "
                f"put quotation marks around a cell that holds {layout.separator!r}"
            )
            raise BadInput(source, cause, block.lines[spare[0]])


def _convert(source: Source, block: Block, columns: Sequence[Column], layout: Layout) -> pa.Table:
    converted = {"line": pa.array(block.lines)}
    for column in columns:
        cells = block.column(layout.places.get(column.name))
        try:
            values = column.kind(cells)
        except BadCellError as error:
            line = block.lines[pc.index(cells, error.cell).as_py()]
            raise BadInput(source, f"{column.heading} {short(error.cell)} {error}", line) from None
        if not column.optional and (cells.null_count or values.null_count):
            row = pc.index(pc.or_(cells.is_null(), values.is_null()), True).as_py()
            raise BadInput(source, f"{column.heading} is empty", block.lines[row])
        converted[column.name] = values
    return pa.table(converted)
