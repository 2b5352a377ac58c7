"""Opens an upload, within limits that stand well above any real history."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from accounts.history.entries import Unreadable, tidy

MEGABYTE = 2**20
LARGEST_FILE = 25 * MEGABYTE
LARGEST_UNPACKED = 200 * MEGABYTE
MOST_FILES = 2000
MOST_ROWS = 250_000
MOST_FILMS = 50_000
TOO_MANY_ROWS = f"It has more than {MOST_ROWS:,} rows. Import it in parts."
# zipfile unpacks the other methods with no bound, whatever size the archive declares.
SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise Unreadable(f"The file is larger than {LARGEST_FILE // MEGABYTE} MB.")
    if not size:
        raise Unreadable("The file is empty.")


def check(upload: bytes) -> None:
    """Refuses what is oversized, without unpacking anything."""
    check_size(len(upload))
    if is_archive(upload):
        with _opened(upload) as archive:
            _members(archive)


def is_archive(upload: bytes) -> bool:
    return upload.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unpack(upload: bytes) -> Iterator[tuple[PurePosixPath, bytes, float]]:
    """Each CSV and JSON file's path and content, and the share of the files before it."""
    with _opened(upload) as archive:
        members = _members(archive)
        for place, member in enumerate(members):
            with archive.open(member) as file:
                # Asking for a size bounds the work even if the archive lies about it.
                content = file.read(member.file_size)
            yield PurePosixPath(tidy(member.filename)), content, place / len(members)


@contextmanager
def _opened(upload: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(upload)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
        raise Unreadable("The archive is damaged. Download it again.") from None


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    if len(archive.infolist()) > MOST_FILES:
        raise Unreadable(f"The archive holds more than {MOST_FILES:,} files.")
    members = [
        member
        for member in archive.infolist()
        if member.filename.lower().endswith((".csv", ".json")) and "__MACOSX" not in member.filename
    ]
    sizes = [member.file_size for member in members]
    if not members:
        raise Unreadable("It holds no CSV or JSON file. If it is a spreadsheet, save it as CSV.")
    if sum(sizes) > LARGEST_UNPACKED or max(sizes) > LARGEST_FILE:
        raise Unreadable(
            f"Unpacked, the archive is larger than {LARGEST_UNPACKED // MEGABYTE} MB, "
            f"or one of its files is larger than {LARGEST_FILE // MEGABYTE} MB."
        )
    if any(each.flag_bits & 1 or each.compress_type not in SAFE_METHODS for each in members):
        raise Unreadable("The archive has a password or an unusual compression. Zip it afresh.")
    return members
