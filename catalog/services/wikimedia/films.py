"""From what the site knows of a film to what Wikimedia says of it."""

from collections.abc import Collection, Sequence
from typing import Any

from catalog.matching import Fit, TitleIndex
from catalog.models import URL_LENGTH
from catalog.services.wikimedia import wikipedia
from catalog.services.wikimedia.client import Client
from catalog.services.wikimedia.items import Item
from catalog.services.wikimedia.wikidata import Wikidata
from catalog.signals import Wanted
from catalog.text.genres import genres_in
from catalog.text.words import distinct

Details = dict[str, Any]  # under the names of `Film`'s fields


class FilmLookup:
    def __init__(self, client: Client) -> None:
        self._client = client
        self.wikidata = Wikidata(client)

    def identify(self, films: Collection[Wanted]) -> dict[Wanted, Item]:
        """Find films by outside id, or else by title and year. In any doubt, none is given."""
        by_imdb = self.wikidata.with_imdb_ids({film.imdb_id for film in films if film.imdb_id})
        by_tmdb = self.wikidata.with_tmdb_ids(
            {film.tmdb_id for film in films if film.tmdb_id and not film.imdb_id}
        )
        holders = {
            film: by_imdb.get(film.imdb_id or 0) or by_tmdb.get(film.tmdb_id or 0, [])
            for film in films
        }
        namesakes = {
            film: self.wikidata.titled(film.title)
            for film in films
            if film.year and not (holders[film] or film.imdb_id)
        }
        items = self.wikidata.items(set().union(*holders.values(), *namesakes.values()))
        found = {}
        for film in films:
            ids = holders[film] or namesakes.get(film, [])
            candidates = [items[each] for each in ids if each in items and items[each].titles]
            if not (holders[film] and len(candidates) == 1):
                candidates = _fitting(film, candidates)
            if len(candidates) == 1:
                found[film] = candidates[0]
        return found

    def describe(self, items: Collection[Item]) -> dict[int, Details]:
        lists = ((item.directors, item.cast, item.genres, item.languages) for item in items)
        names = self.wikidata.names({each for four in lists for ids in four for each in ids})
        articles = wikipedia.articles(self._client, {item.article for item in items} - {""})
        return {
            item.id: _from_wikidata(item, names) | _from_wikipedia(item, articles.get(item.article))
            for item in items
        }


def _fitting(film: Wanted, items: Sequence[Item]) -> list[Item]:
    index = TitleIndex()
    for place, item in enumerate(items):
        index.add(place, item.titles, item.year)
    match = index.match([film.title], film.year)
    return [items[place] for place in match.ids] if match and match.fit <= Fit.NEXT_YEAR else []


def _from_wikidata(item: Item, names: dict[int, str]) -> Details:
    return {
        "wikidata_id": item.id,
        "title": item.titles[0],
        "other_titles": item.titles[1:],
        "year": item.year,
        "runtime": item.runtime,
        "imdb_id": item.imdb_id,
        "tmdb_id": item.tmdb_id,
        "directors": distinct(names[each] for each in item.directors),
        "cast": distinct(names[each] for each in item.cast),
        "languages": distinct(names[each] for each in item.languages),
        "genres": genres_in(names[each] for each in item.genres),
    }


def _from_wikipedia(item: Item, article: wikipedia.Article | None) -> Details:
    if not article or article.item not in (None, item.id) or len(article.url) > URL_LENGTH:
        return {}
    image = article.image if len(article.image) <= URL_LENGTH else ""
    credit = article.url if article.overview else ""
    return {"overview": article.overview, "overview_source": credit, "wikipedia_poster": image}
