"""Finds films on Wikidata. The queries use nothing that only one SPARQL engine has."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from catalog.services.wikimedia.client import Client, Json, batches
from catalog.services.wikimedia.items import (
    FILM_KINDS,
    IMDB,
    LANGUAGES,
    TMDB,
    Item,
    label,
    number,
    read_item,
)

ENTITIES_A_REQUEST, IDS_A_QUERY, ROWS_A_PAGE, NAMESAKES = 50, 200, 500, 8
PREFIXES = """
PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX wikibase: <http://wikiba.se/ontology#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
"""


class Wikidata:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._names: dict[int, str] = {}

    def items(self, ids: Collection[int]) -> dict[int, Item]:
        """Give items by the number asked for, which is not their own if they have been merged."""
        entities = self._entities(ids, "labels|aliases|claims|sitelinks")
        return {asked: read_item(entity) for asked, entity in entities}

    def names(self, ids: Collection[int]) -> dict[int, str]:
        """The same actors and genres recur, so each name is asked for once."""
        entities = self._entities(set(ids) - self._names.keys(), "labels")
        self._names |= {asked: label(entity) for asked, entity in entities}
        return {each: self._names.get(each, "") for each in ids}

    def with_imdb_ids(self, ids: Collection[int]) -> dict[int, list[int]]:
        return self._holders(IMDB, [f"tt{each:07}" for each in sorted(ids)])

    def with_tmdb_ids(self, ids: Collection[int]) -> dict[int, list[int]]:
        return self._holders(TMDB, [str(each) for each in sorted(ids)])

    def titled(self, title: str) -> list[int]:
        """Give the likeliest films. There is no exact look-up, so the caller must check them."""
        if not (phrase := re.sub(r'["\\*?]', " ", title[:150]).strip()):
            return []
        kinds = "|".join(f"P31=Q{kind}" for kind in FILM_KINDS)
        reply = self._client.wikidata(
            action="query",
            list="search",
            srsearch=f'"{phrase}" haswbstatement:{kinds}',
            srlimit=NAMESAKES,
            srprop="",
        )
        return [number(hit["title"]) for hit in reply["query"]["search"]]

    def released_in(self, year: int, least_sitelinks: int) -> list[int]:
        """Give the films with any release that year, and pages on that many Wikimedia sites."""
        query = f"""{PREFIXES}
            SELECT DISTINCT ?film WHERE {{
              VALUES ?kind {{ {" ".join(f"wd:Q{kind}" for kind in FILM_KINDS)} }}
              ?film wdt:P31 ?kind; wdt:P577 ?date; wikibase:sitelinks ?links.
              FILTER(?date >= "{year}-01-01T00:00:00Z"^^xsd:dateTime)
              FILTER(?date < "{year + 1}-01-01T00:00:00Z"^^xsd:dateTime)
              FILTER(?links >= {least_sitelinks})
            }} ORDER BY ?film LIMIT {ROWS_A_PAGE}"""
        found: list[int] = []
        while True:
            rows = self._client.sparql(f"{query} OFFSET {len(found)}")
            found += [number(row["film"]) for row in rows]
            if len(rows) < ROWS_A_PAGE:
                return found

    def _holders(self, name: str, values: list[str]) -> dict[int, list[int]]:
        holders = defaultdict(list)
        for batch in batches(values, IDS_A_QUERY):
            listed = " ".join(f'"{value}"' for value in batch)
            where = f"VALUES ?id {{ {listed} }} ?film wdt:{name} ?id."
            for row in self._client.sparql(f"{PREFIXES} SELECT ?film ?id WHERE {{ {where} }}"):
                holders[int(row["id"].removeprefix("tt"))].append(number(row["film"]))
        return dict(holders)

    def _entities(self, ids: Collection[int], parts: str) -> Iterator[tuple[int, Json]]:
        for batch in batches(sorted(ids), ENTITIES_A_REQUEST):
            reply = self._client.wikidata(
                action="wbgetentities",
                ids="|".join(f"Q{each}" for each in batch),
                props=parts,
                languages="|".join(LANGUAGES),
                sitefilter="enwiki",
            )
            for key, entity in reply["entities"].items():
                if "missing" not in entity:
                    yield number(entity.get("redirects", {}).get("from", key)), entity
