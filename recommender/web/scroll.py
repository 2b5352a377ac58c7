"""Paging through a ranking that changes with every tap, without repeats or gaps.

An offset would skip or repeat films once the order moved. A scroll remembers the pages that it
has shown instead, and fills the next one with the best of the rest.
"""

import hashlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from django.core.cache import cache

PAGE_LENGTH = 24
LIFETIME_SECONDS = 12 * 60 * 60


class LostScrollError(Exception):
    """The scroll has expired, is someone else's, or has not come as far as that page."""


@dataclass(frozen=True)
class Page:
    scroll: str
    number: int
    film_ids: list[int]
    has_more: bool


def page_of(
    *, owner: str, scroll: str | None, number: int, best: Callable[[int, list[int]], list[int]]
) -> Page:
    """`best(count, shown)` ranks the films not yet shown. Without a scroll, a new one starts."""
    scroll = scroll or secrets.token_urlsafe(6)
    key = "scroll:" + hashlib.sha256(f"{owner}:{scroll}".encode()).hexdigest()
    pages: list[Page] = cache.get(key, [])
    if not 1 <= number <= len(pages) + 1:
        raise LostScrollError
    if number > len(pages):
        ranked = best(PAGE_LENGTH + 1, [film_id for page in pages for film_id in page.film_ids])
        pages.append(Page(scroll, number, ranked[:PAGE_LENGTH], len(ranked) > PAGE_LENGTH))
        cache.set(key, pages, LIFETIME_SECONDS)
    return pages[number - 1]
