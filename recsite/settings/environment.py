"""Strict readers for environment variables. An empty variable counts as unset."""

import os
import re
import secrets
import tempfile
import zoneinfo
from collections.abc import Collection
from contextlib import suppress
from importlib import util
from pathlib import Path
from urllib.parse import SplitResult, urlsplit


class BadSetting(SystemExit):
    """Stops start-up with one line that names the fix, and no traceback."""

    def __init__(self, name: str, fix: str) -> None:
        super().__init__(f"Matinee cannot start: {name} {fix}. See docs/configuration.md.")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def flag(name: str) -> bool:
    value = text(name, "false").lower()
    if value not in {"true", "false", "1", "0"}:
        raise BadSetting(name, f"must be true or false, not {value!r}")
    return value in {"true", "1"}


def number(name: str, default: int, *, least: int, most: int) -> int:
    value = text(name, str(default))
    if not (value.isdecimal() and least <= int(value) <= most):
        raise BadSetting(name, f"must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


def time_zone(name: str) -> str:
    value = text(name, "UTC")
    try:
        return zoneinfo.ZoneInfo(value).key
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise BadSetting(name, f"must be a zone such as Europe/Paris, not {value!r}") from None


def url(name: str, schemes: Collection[str], example: str) -> SplitResult | None:
    """A URL with a host. The error leaves the value out, since it may hold a password."""
    if not text(name):
        return None
    with suppress(ValueError):
        parts = urlsplit(text(name))
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return parts
    raise BadSetting(name, f"must look like {example}")


def site_url(name: str) -> SplitResult | None:
    example = "http://192.168.1.20:8000 or https://films.example.org"
    parts = url(name, {"http", "https"}, example)
    if parts and (parts.path.strip("/") or parts.query or parts.fragment or parts.username):
        raise BadSetting(name, f"must be a bare address with no path, like {example}")
    if parts and parts.hostname in {"0.0.0.0", "::", "*"}:
        raise BadSetting(name, f"must be the address that people will type, like {example}")
    return parts


def bucket_url(name: str) -> SplitResult | None:
    example = "https://key:secret@s3.example.org/bucket"
    parts = url(name, {"http", "https"}, example)
    if parts and not (parts.username and parts.password and re.fullmatch("/[^/]+/?", parts.path)):
        raise BadSetting(name, f"must look like {example}")
    return parts


def require_extra(name: str, extra: str, module: str) -> None:
    if not util.find_spec(module):
        raise BadSetting(name, f'needs a driver: pip install ".[{extra}]" in Matinee\'s source')


def folder(name: str, default: Path) -> Path:
    """A writable folder, made private if it is new."""
    path = Path(text(name, str(default))).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        fix = f"must be a folder that you can write to ({path}: {error.strerror})"
        raise BadSetting(name, fix) from None
    return path


def secret(name: str, file: Path) -> str:
    """The variable if it is set, or else the secret in `file`, generated on first use."""
    if not text(name) and not file.exists():
        with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        try:
            # Unlike a rename, a link never replaces: processes that start together agree.
            with suppress(FileExistsError):
                os.link(draft.name, file)
        finally:
            Path(draft.name).unlink()
    value = text(name) or file.read_text().strip()
    if len(value) < 50:
        fix = "unset it" if text(name) else f"delete {file}"
        raise BadSetting(name, f"must have 50 characters or more; {fix} to have one generated")
    return value
