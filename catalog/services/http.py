"""The one way out to other hosts: verified TLS, allowed origins only, bounded size and time."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any, Self

import httpx

PRODUCT = "Matinee/0.1"
SILENT_SECONDS = 70  # Wikidata gives a query 60
TRANSIENT_STATUSES = {408, 429, 500, 502, 503, 504}


class FetchError(Exception):
    """A fetch that would fail again in the same way. The message gives the cause."""


class UnavailableError(FetchError):
    """A fetch that may work later."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


def origin(url: str | httpx.URL) -> str:
    """Give an address's scheme, host and port, or "" if it is no web address."""
    try:
        parts = httpx.URL(url)
        is_web = parts.scheme in ("http", "https") and parts.host and not parts.userinfo
    except (httpx.InvalidURL, UnicodeError):
        return ""
    return f"{parts.scheme}://{parts.netloc.decode()}" if is_web else ""


def retry_after(headers: httpx.Headers) -> float | None:
    """Read Retry-After, which is a number of seconds or a date."""
    header = headers.get("Retry-After", "")
    if header.isdecimal():
        return float(header)
    try:
        return max((parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        return None


class HttpClient:
    def __init__(self, allowed: Collection[str], contact: str = "") -> None:
        """`allowed` holds addresses whose origins may be contacted, redirects included."""
        self.allowed = {origin(url) for url in allowed} - {""}
        agent = (PRODUCT, contact and f"({contact})", f"httpx/{httpx.__version__}")
        self._client = httpx.Client(
            headers={"User-Agent": " ".join(filter(None, agent))},
            timeout=SILENT_SECONDS,
            follow_redirects=True,
            max_redirects=5,
            event_hooks={"request": [self._guard]},
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def read(self, method: str, url: str, most: int, **options: Any) -> tuple[bytes, httpx.Headers]:
        with self.open(method, url, **options) as response:
            return b"".join(chunks(response, most, timedelta(minutes=3))), response.headers

    @contextmanager
    def open(self, method: str, url: str, **options: Any) -> Iterator[httpx.Response]:
        """Whatever goes wrong, in reading the reply too, is raised as a FetchError."""
        host = origin(url)
        try:
            with self._client.stream(method, url, **options) as response:
                cause = f"{host} answered {response.status_code} {response.reason_phrase}"
                if response.status_code in TRANSIENT_STATUSES:
                    raise UnavailableError(cause, retry_after(response.headers))
                if not response.is_success:
                    raise FetchError(cause)
                yield response
        except httpx.TimeoutException:
            raise UnavailableError(f"{host} did not answer in time") from None
        except (httpx.TransportError, httpx.DecodingError) as error:
            raise UnavailableError(f"the connection to {host} failed: {error}") from None
        except (httpx.TooManyRedirects, httpx.InvalidURL) as error:
            raise FetchError(f"{url} leads nowhere: {error}") from None

    def _guard(self, request: httpx.Request) -> None:
        if origin(request.url) not in self.allowed:
            raise FetchError(f"{origin(request.url) or request.url} is not an allowed host")


def chunks(response: httpx.Response, most: int, time_limit: timedelta) -> Iterator[bytes]:
    """Give a reply's body, unless it is too large or comes a trickle at a time."""
    size, deadline = 0, time.monotonic() + time_limit.total_seconds()
    for chunk in response.iter_bytes():
        size += len(chunk)
        if size > most:
            raise FetchError(f"the reply is larger than {most:,} bytes")
        if time.monotonic() > deadline:
            raise UnavailableError(f"{origin(response.url)} is sending too slowly")
        yield chunk
