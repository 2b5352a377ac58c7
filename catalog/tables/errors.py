"""Errors that name the file, the line and the cause."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

Source = Path | zipfile.Path

MIXED_ENCODINGS = "the text is cut short or in mixed encodings; save it as UTF-8"
ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)  # the last if encrypted


class BadInput(Exception):
    """A file that cannot be used. The message names the file, the line and the cause."""

    def __init__(self, source: Source | str, cause: str, line: int | None = None) -> None:
        super().__init__(f"{source}, line {line}: {cause}" if line else f"{source}: {cause}")


@contextmanager
def reading(source: Source) -> Iterator[None]:
    """Blame the file for any failure to fetch, unpack or decode it within the block."""
    try:
        yield
    except UnicodeError:
        raise BadInput(source, MIXED_ENCODINGS) from None
    except OSError as error:
        raise BadInput(source, error.strerror or "no such file") from None
    except ARCHIVE_ERRORS as error:
        raise BadInput(source, f"the archive cannot be unpacked ({error})") from None


def refuse(source: Source, table: pd.DataFrame, wrong: ArrayLike, cause: str) -> None:
    """Stop at the first of a table's rows that is wrong; `cause` may cite its {columns}."""
    rows = np.flatnonzero(wrong)
    if len(rows):
        cells = {str(name): column.iloc[rows[0]] for name, column in table.items()}
        raise BadInput(source, cause.format(**cells), int(table.index[rows[0]]))
