"""The opening of a film's English article, and the address of its image."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from catalog.services.wikimedia.client import Client, Json, batches
from catalog.services.wikimedia.items import number

EXTRACTS_A_REQUEST = 20
THUMBNAIL_WIDTH = 330  # one of the few widths that are served
SHORT_OPENING = 500  # characters; so short a first paragraph seldom gets to the plot


@dataclass(frozen=True)
class Article:
    url: str
    overview: str
    image: str
    item: int | None  # what it is about, which after a redirect may be a book or a series


def articles(client: Client, titles: Collection[str]) -> dict[str, Article]:
    """Give articles by the title asked for. Those that do not exist are left out."""
    found = {}
    for batch in batches(sorted(titles), EXTRACTS_A_REQUEST):
        pages, renamed = _pages(client, batch)
        for title in batch:
            tidied = renamed.get(title, title)
            page = pages.get(renamed.get(tidied, tidied))
            if page and not (page.get("missing") or page.get("invalid")):
                found[title] = _article(page)
    return found


def _pages(client: Client, titles: Sequence[str]) -> tuple[dict[str, Json], dict[str, str]]:
    """A page's parts may be spread over several replies, each saying how to ask for the next."""
    pages: dict[str, Json] = defaultdict(dict)
    renamed = {}
    onward: Json = {}
    while True:
        reply = client.wikipedia(
            action="query",
            titles="|".join(titles),
            redirects=1,
            prop="extracts|pageimages|pageprops",
            exintro=1,
            explaintext=1,
            piprop="thumbnail",
            pithumbsize=THUMBNAIL_WIDTH,
            pilicense="any",  # only the address is noted; the admin decides whether it is fetched
            ppprop="wikibase_item",
            **onward,
        )
        query = reply.get("query", {})
        for change in (*query.get("normalized", []), *query.get("redirects", [])):
            renamed[change["from"]] = change["to"]
        for page in query.get("pages", []):
            pages[page["title"]] |= page
        if not (onward := reply.get("continue", {})):
            return pages, renamed


def _article(page: Json) -> Article:
    item = page.get("pageprops", {}).get("wikibase_item")
    return Article(
        url=f"https://en.wikipedia.org/wiki/{quote(page['title'].replace(' ', '_'))}",
        overview=_opening(page.get("extract", "")),
        image=page.get("thumbnail", {}).get("source", ""),
        item=number(item) if item else None,
    )


def _opening(extract: str) -> str:
    """Later paragraphs are about takings and prizes."""
    first, *rest = [line for line in map(str.strip, extract.splitlines()) if line] or [""]
    return " ".join([first, *rest[:1]]) if len(first) < SHORT_OPENING else first
