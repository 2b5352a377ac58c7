"""A data set's files, whether they lie in a folder or a ZIP."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from catalog.tables import BadInput, Column, Source, read_table, reading
from catalog.tables.reader import size_of
from jobs.progress import Progress


class Folder:
    """Finds files whatever the case of their names, and reports progress in reading them."""

    def __init__(self, path: Source, name: str, progress: Progress) -> None:
        self.path, self.name, self.progress = path, name, progress
        with reading(path):
            entries = [entry for entry in path.iterdir() if not entry.name.startswith((".", "__"))]
        self.entries: dict[str, Source] = {entry.name.lower(): entry for entry in entries}

    def find(self, *names: str) -> Source | None:
        return next((self.entries[name] for name in names if name in self.entries), None)

    def need(self, *names: str) -> Source:
        if (source := self.find(*names)) is None:
            raise BadInput(self.path, f"{names[0]} is missing")
        return source

    def read(
        self, source: Source, columns: Sequence[Column], separator: str | None = None
    ) -> pd.DataFrame:
        if not size_of(source):
            separator = ","  # It has no rows, and so needs no header.
        return read_table(source, columns, separator=separator, progress=self.progress)


@contextmanager
def open_folder(path: Path, progress: Progress) -> Iterator[Folder]:
    """Open a folder or a ZIP, stepping into the one folder that it may wrap."""
    if path.is_dir():
        yield _unwrapped(Folder(path, path.resolve().name, progress))
        return
    with reading(path):
        try:
            archive = zipfile.ZipFile(path)
        except zipfile.BadZipFile:
            raise BadInput(path, "this is neither a folder nor a whole ZIP archive") from None
    with archive:
        yield _unwrapped(Folder(zipfile.Path(archive), path.stem, progress))


def _unwrapped(folder: Folder) -> Folder:
    entries = list(folder.entries.values())
    if len(entries) == 1 and entries[0].is_dir():
        return Folder(entries[0], entries[0].name, folder.progress)
    return folder
