"""Reads a whole table of any size, stopping at its first fault."""

import zipfile
from collections.abc import Iterator, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from catalog.tables.cells import open_text, read_cells
from catalog.tables.errors import BadInput, Source, reading
from catalog.tables.header import Column, Header, read_header
from jobs.progress import Progress, silent

LARGEST_FILE = 4_000_000_000  # bytes; MovieLens 32M's ratings take 0.9 GB
NO_ROWS = pa.table({"line": pa.array([], pa.int32())})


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
    with reading(source):
        table = pa.concat_tables(_read_blocks(source, columns, separator, progress))
    return table.to_pandas(split_blocks=True, self_destruct=True).set_index("line")


def _read_blocks(
    source: Source, columns: Sequence[Column], separator: str | None, progress: Progress
) -> Iterator[pa.Table]:
    stage = f"Reading {source.name}"
    with source.open("rb") as file:
        if (size := size_of(source)) > LARGEST_FILE:
            raise BadInput(source, f"the file is larger than {LARGEST_FILE / 1e9:g} GB")
        stream = open_text(file)
        if separator:
            places = {column.name: place for place, column in enumerate(columns)}
            header = Header(0, separator, list(places), places)
        else:
            header = read_header(source, stream, columns)
        yield _converted(source, NO_ROWS, columns)  # so that an empty table has its types
        for cells, faults in read_cells(source, stream, header):
            if faults:
                raise BadInput(source, faults[min(faults)], min(faults))
            yield _converted(source, cells, columns)
            progress(stage, file.tell() / size)
    progress(stage, 1)


def size_of(source: Source) -> int:
    if isinstance(source, zipfile.Path):
        return source.root.getinfo(source.at).file_size
    return source.stat().st_size


def _converted(source: Source, table: pa.Table, columns: Sequence[Column]) -> pa.Table:
    lines, absent = table["line"], pa.nulls(len(table), pa.string())
    converted = {"line": lines}
    for column in columns:
        cells = table[column.name].combine_chunks() if column.name in table.column_names else absent
        values, faults = column.convert(cells)
        for cell, cause in faults.items():
            raise BadInput(source, cause, lines[pc.index(cells, cell).as_py()].as_py())
        if not column.optional and (cells.null_count or values.null_count):
            row = pc.index(pc.or_(cells.is_null(), values.is_null()), True).as_py()
            raise BadInput(source, f"{column.heading} is empty", lines[row].as_py())
        converted[column.name] = values
    return pa.table(converted)
