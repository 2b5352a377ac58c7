"""System checks on the environment. No message repeats a value, which may hold a password."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import util
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.core import checks

BASE_DIR = Path(__file__).resolve().parents[2]
# A wheel carries templates/ and static/ inside this package.
IS_WHEEL = (BASE_DIR / "recsite" / "assets").is_dir()

Rule = tuple[Callable[[str], object], str]


def number(least: int, most: int) -> Rule:
    return lambda value: least <= int(value) <= most, f"be a whole number from {least} to {most}"


def one_of(*words: str) -> Rule:
    return lambda value: value.lower() in words, f"be {', '.join(words[:-1])} or {words[-1]}"


def url(pattern: str, example: str) -> Rule:
    def accepts(value: str) -> object:
        parts = urlsplit(value)
        return parts.hostname and parts.port != 0 and re.fullmatch(pattern, value, re.IGNORECASE)

    return accepts, f"look like {example}"


RULES = {
    "MATINEE_URL": url(
        r"https?://(?!0\.0\.0\.0|\[::\]|\*)[^/?#@]+/*",
        "http://192.168.1.20:8000 or https://example.org, as people will type it, with no path",
    ),
    "PORT": number(1, 65535),
    "MATINEE_PROXIES": number(0, 9),
    "MATINEE_TIME_ZONE": (ZoneInfo, "be a zone such as Europe/Paris"),
    "MATINEE_WEB_WORKERS": number(1, 64),
    "MATINEE_HOLD_BACK_PERCENT": number(0, 100),
    "MATINEE_KEPT_MODELS": number(1, 1000),
    "MATINEE_LOG_DAYS": number(1, 36500),
    "MATINEE_DEBUG": one_of("true", "false", "1", "0"),
    "SECRET_KEY": (lambda key: len(key) >= 50, "have 50 characters or more, or be left unset"),
    "MATINEE_SIGNUP": one_of("open", "invitation", "closed"),
    # The ID token is trusted because of the connection that it arrives by.
    "OIDC_URL": url(
        r"https://.+|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/.*)?",
        "https://id.example.org/realms/home, and begin with https:// unless it is on this host",
    ),
    "OIDC_ADMITS": one_of("true", "false", "1", "0"),
    "EMAIL_URL": url(r"smtp(\+tls|\+ssl)?://.+", "smtp+tls://user:password@host:587"),
    "REDIS_URL": url("rediss?://.+", "redis://localhost:6379/0"),
    "DATABASE_URL": url("postgres(ql)?://.+", "postgres://user:password@host:5432/matinee"),
    "S3_URL": url("https?://[^/:]+:[^/]+@[^/]+/[^/]+/?", "https://key:secret@host/bucket"),
}


def variables() -> dict[str, str]:
    """An empty variable counts as unset."""
    return {name: value.strip() for name, value in os.environ.items() if value.strip()}


def home() -> Path:
    default = "~/.matinee" if IS_WHEEL else BASE_DIR / "home"
    return Path(variables().get("MATINEE_HOME", default)).expanduser().resolve()


@checks.register("environment")
def check_environment(**kwargs: Any) -> list[checks.Error]:
    """Django would run it after the settings have loaded, or never, so they run it themselves."""
    message = "Matinee cannot start: {}. See docs/configuration.md."
    return [checks.Error(message.format(problem)) for problem in _problems(variables())]


def _problems(given: dict[str, str]) -> Iterator[str]:
    for name, (accepts, fix) in RULES.items():
        with suppress(ValueError, KeyError, OSError):
            if name not in given or accepts(given[name]):
                continue
        yield f"{name} must {fix}"
    for name, lib, extra in [("DATABASE_URL", "psycopg", "postgres"), ("S3_URL", "storages", "s3")]:
        if name in given and not util.find_spec(lib):
            yield f'{name} needs a driver: pip install ".[{extra}]" in Matinee\'s source'
    if ("OIDC_URL" in given) != ("OIDC_CLIENT_ID" in given):
        yield "OIDC_URL and OIDC_CLIENT_ID must be set together"
    if "MATINEE_URL" in given and given.get("MATINEE_DEBUG", "").lower() in {"true", "1"}:
        yield "MATINEE_DEBUG would show secrets to others; unset it or MATINEE_URL"
    if {"DATABASE_URL", "REDIS_URL", "S3_URL"} <= given.keys() and "SECRET_KEY" not in given:
        yield "SECRET_KEY must be set, and be the same on every host"
    try:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home()).close()
        secret = home() / "secret-key"
        if "SECRET_KEY" not in given and secret.exists() and len(secret.read_text().strip()) < 50:
            yield f"SECRET_KEY must have 50 characters or more; delete {secret} to have one made"
    except OSError as error:
        yield f"MATINEE_HOME must be a folder that you can write to ({error})"
