"""Wikimedia's rules for robots: say who you are, ask serially and slowly, and wait when told."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from catalog.services.http import FetchError, HttpClient, UnavailableError, retry_after

WIKIDATA = "https://www.wikidata.org/w/api.php"
WIKIPEDIA = "https://en.wikipedia.org/w/api.php"
SPARQL = "https://query.wikidata.org/sparql"

SECONDS_APART = 0.4  # 150 requests a minute, of the 200 allowed across all of Wikimedia
FIRST_WAIT = 5  # seconds; the least that Wikimedia asks, doubled at each failure
LONGEST_WAIT = 600  # a longer pause is left to a later job
TRIES = 5
LARGEST_REPLY = 64_000_000  # bytes; fifty well-known films take a few million
TRANSIENT_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error", "cirrussearch-")

Json = dict[str, Any]
Thing = TypeVar("Thing")


def batches(things: Sequence[Thing], size: int) -> Iterator[Sequence[Thing]]:
    return (things[start : start + size] for start in range(0, len(things), size))


class Client:
    def __init__(self, http: HttpClient, before_request: Callable[[], object]) -> None:
        """`before_request` may raise to stop the work."""
        self._http, self._before_request = http, before_request
        self._last_request = float("-inf")

    def wikidata(self, **parameters: str | int) -> Json:
        return self._api(WIKIDATA, parameters)

    def wikipedia(self, **parameters: str | int) -> Json:
        return self._api(WIKIPEDIA, parameters)

    def sparql(self, query: str) -> list[dict[str, str]]:
        """Give the rows, each without its unbound variables."""
        headers = {"Accept": "application/sparql-results+json"}
        reply = self._json("POST", SPARQL, data={"query": query}, headers=headers)
        rows = reply["results"]["bindings"]
        return [{name: cell["value"] for name, cell in row.items()} for row in rows]

    def file(self, url: str, most: int) -> bytes:
        return self._with_retries(lambda: self._http.read("GET", url, most)[0])

    def _api(self, url: str, parameters: dict[str, str | int]) -> Json:
        common = {"format": "json", "formatversion": 2, "maxlag": 5}
        return self._json("GET", url, params=parameters | common)

    def _json(self, method: str, url: str, **options: Any) -> Json:
        def fetch() -> Json:
            body, headers = self._http.read(method, url, LARGEST_REPLY, **options)
            try:
                reply = json.loads(body)
            except ValueError:
                # A query that runs out of time breaks off in the middle of a 200.
                raise UnavailableError(f"{url} sent a broken reply") from None
            if error := reply.get("error"):
                cause = f"{url} said {error['code']}: {error.get('info', '')}"
                if error["code"].startswith(TRANSIENT_ERRORS):
                    raise UnavailableError(cause, retry_after(headers))
                raise FetchError(cause)
            return reply

        return self._with_retries(fetch)

    def _with_retries(self, fetch: Callable[[], Thing]) -> Thing:
        failures = 0
        while True:
            time.sleep(max(self._last_request + SECONDS_APART - time.monotonic(), 0))
            self._before_request()
            self._last_request = time.monotonic()
            try:
                return fetch()
            except UnavailableError as error:
                wait = max(error.retry_after or 0, FIRST_WAIT * 2**failures)
                failures += 1
                if failures == TRIES or wait > LONGEST_WAIT:
                    raise
            time.sleep(wait)
