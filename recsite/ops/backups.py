"""A default installation as one ZIP: its database, its files and its secret.

Both directions use SQLite's backup API, so the site may be running. Stored files never change
once written, which is why copying them beside the database gives a consistent whole.
"""

import os
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.cache import cache
from django.core.management import CommandError, call_command
from django.db import connection, connections
from django.db.migrations.loader import MigrationLoader

from recommender.training.files import STEPS
from recsite.ops.database import open_sqlite

DATABASE, SECRET, FILES = "matinee.sqlite3", "secret-key", "files"
TRIES = 5


def require_default_installation() -> None:
    if connection.vendor != "sqlite" or settings.FILES_ON_S3:
        raise CommandError(
            "This covers SQLite with files on disk. For PostgreSQL or S3, see docs/deployment.md."
        )


def back_up(target: Path) -> None:
    """Writes a file that only its owner can read, whole or not at all."""
    with tempfile.TemporaryDirectory(prefix=".backup-", dir=target.parent) as folder:
        draft = Path(folder) / "draft.zip"
        draft.touch(mode=0o600)
        for _ in range(TRIES):
            # A file that vanishes meanwhile may be one that the copied database needs.
            with suppress(FileNotFoundError):
                _write(draft, Path(folder) / DATABASE)
                draft.replace(target)
                return
    raise CommandError("The site's files kept changing. Try again when its jobs have ended.")


@contextmanager
def unpacked(backup: Path) -> Iterator[Path]:
    """A backup's contents, checked before anything is replaced."""
    with tempfile.TemporaryDirectory(prefix="restore-", dir=settings.MATINEE_HOME) as name:
        folder = Path(name)
        try:
            with ZipFile(backup) as archive:
                if DATABASE not in archive.namelist():
                    raise BadZipFile("it holds no database")
                archive.extractall(folder)
            _check(folder / DATABASE)
        except (BadZipFile, EOFError, zlib.error, sqlite3.DatabaseError) as error:
            raise CommandError(f"{backup} is damaged, or is not a backup: {error}") from error
        yield folder


def restore(folder: Path, set_aside: Path | None) -> None:
    """Files come first and go last, so the database, old or new, always has those that it names.

    The present site is first backed up to `set_aside`. Writers wait from then until the end, so
    whatever they save is either in that backup or in the restored site.
    """
    outgoing: set[Path] = set()
    is_locked = False

    def once_locked(status: int, remaining: int, total: int) -> None:
        # SQLite takes the write lock to copy the first page, and commits after the last.
        nonlocal is_locked
        if status == sqlite3.SQLITE_OK and not is_locked:
            is_locked = True
            if set_aside:
                back_up(set_aside)
            outgoing.update(_stored_files() - _move_in(folder / FILES))

    with closing(sqlite3.connect(folder / DATABASE)) as saved, closing(open_sqlite()) as live:
        with saved:
            # Their files are not kept, so a run that was under way begins again.
            saved.execute("DELETE FROM recommender_trainingstep")
        saved.backup(live, pages=1, progress=once_locked)
    connections.close_all()
    for path in outgoing:
        (settings.MEDIA_ROOT / path).unlink(missing_ok=True)
    if (folder / SECRET).exists():
        (folder / SECRET).chmod(0o600)
        (folder / SECRET).replace(settings.MATINEE_HOME / SECRET)
    cache.clear()
    call_command("migrate", interactive=False, verbosity=0)


def _move_in(files: Path) -> set[Path]:
    paths = set(_files_under(files))
    for path in paths:
        (settings.MEDIA_ROOT / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(files / path, settings.MEDIA_ROOT / path)
    return paths


def _write(draft: Path, copy: Path) -> None:
    paths = _stored_files()
    with closing(open_sqlite()) as live, closing(sqlite3.connect(copy)) as saved:
        live.backup(saved)
    with ZipFile(draft, "w", strict_timestamps=False) as archive:
        for path in sorted(paths | _stored_files()):
            archive.write(settings.MEDIA_ROOT / path, FILES / path)
        archive.write(copy, DATABASE, ZIP_DEFLATED, compresslevel=1)
        if (settings.MATINEE_HOME / SECRET).exists():
            archive.write(settings.MATINEE_HOME / SECRET, SECRET)
    with draft.open("rb") as written:
        os.fsync(written)


def _check(database: Path) -> None:
    with closing(sqlite3.connect(database)) as saved:
        if (verdict := saved.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)
        applied = set(saved.execute("SELECT app, name FROM django_migrations"))
    if applied - MigrationLoader(None).disk_migrations.keys():
        raise CommandError("The backup is from a newer Matinee. Upgrade first.")


def _stored_files() -> set[Path]:
    return {path for path in _files_under(settings.MEDIA_ROOT) if path.parts[0] != STEPS}


def _files_under(root: Path) -> list[Path]:
    return [path.relative_to(root) for path in root.rglob("*") if path.is_file()]
