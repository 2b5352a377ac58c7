"""Answers as Wikimedia's documentation says that its services do. SPARQL is really evaluated."""

import json
import re
from itertools import count

from rdflib import XSD, Graph, Literal, Namespace

from tests.catalog.loopback import Reply
from tests.catalog.samples import picture

ENTITY = Namespace("http://www.wikidata.org/entity/")
DIRECT = Namespace("http://www.wikidata.org/prop/direct/")
WIKIBASE = Namespace("http://wikiba.se/ontology#")
AGENT = re.compile(r"\S+/\S+ \(.+\) \S+/\S+")
UNKNOWN = {"rank": "normal", "mainsnak": {"snaktype": "somevalue"}}


def claim(value, rank="normal"):
    return {"rank": rank, "mainsnak": {"snaktype": "value", "datavalue": {"value": value}}}


def date(day, precision=11):
    return claim({"time": f"+{day}T00:00:00Z", "precision": precision})


def duration(amount, unit="Q7727"):
    return claim({"amount": f"+{amount}", "unit": ENTITY[unit]})


class Wikimedia:
    def __init__(self):
        self.entities, self.merged, self.pages, self.redirects, self.links = {}, {}, {}, {}, {}
        self.extracts_a_reply = 20
        self._numbers = count(100)
        self.entities["Q11424"] = {"id": "Q11424", "labels": {"en": {"value": "film"}}}

    def named(self, name, language="en"):
        """Make an item, and give a statement that points to it."""
        item = f"Q{next(self._numbers)}"
        labels = {language: {"language": language, "value": name}}
        self.entities[item] = {"id": item, "labels": labels, "claims": [], "sitelinks": []}
        return claim({"entity-type": "item", "id": item})

    def film(self, title, day=None, imdb=None, plot=None, links=50, language="en", **claims):
        item = self.named(title, language)["mainsnak"]["datavalue"]["value"]["id"]
        usual = {
            "P31": [claim({"id": "Q11424"})],
            "P577": [date(day)] if day else [],
            "P345": [claim(imdb)] if imdb else [],
        }
        self.entities[item]["claims"] = {k: v for k, v in (usual | claims).items() if v}
        self.links[item] = links
        if plot:
            article = f"{title} ({day[:4]} film)"
            self.entities[item]["sitelinks"] = {"enwiki": {"site": "enwiki", "title": article}}
            self.pages[article] = {"extract": plot, "pageprops": {"wikibase_item": item}}
        return item

    def asked(self, **parameters):
        sent = (request.parameters for request in self.server.requests)
        return [each for each in sent if parameters.items() <= each.items()]

    def answer(self, request):
        if not AGENT.fullmatch(request.headers.get("User-Agent", "")):
            return Reply(b"Please set a user-agent", 403)
        if request.path.startswith("/images/"):
            return Reply(picture())
        if request.path == "/sparql":
            return Reply(self._sparql(request.parameters["query"]))
        if request.path == "/wikipedia":
            return Reply(self._articles(request.parameters))
        if request.parameters["action"] == "wbgetentities":
            return Reply(self._entities(request.parameters))
        return Reply(self._search(request.parameters))

    def _values(self, item, name):
        snaks = (each["mainsnak"] for each in self.entities[item]["claims"].get(name, []))
        return [snak["datavalue"]["value"] for snak in snaks if "datavalue" in snak]

    def _sparql(self, query):
        graph = Graph(bind_namespaces="none")
        for item, links in self.links.items():
            days = (re.sub("-00", "-01", each["time"][1:]) for each in self._values(item, "P577"))
            for name, values in {
                "P31": [ENTITY[each["id"]] for each in self._values(item, "P31")],
                "P577": [Literal(day, datatype=XSD.dateTime) for day in days],
                "P345": map(Literal, self._values(item, "P345")),
                "P4947": map(Literal, self._values(item, "P4947")),
            }.items():
                graph += [(ENTITY[item], DIRECT[name], value) for value in values]
            graph.add((ENTITY[item], WIKIBASE.sitelinks, Literal(links)))
        return json.loads(graph.query(query).serialize(format="json"))

    def _entities(self, asked):
        ids, found = asked["ids"].split("|"), {}
        if len(ids) > 50:
            return {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
        for item in ids:
            if not (entity := self.entities.get(self.merged.get(item, item))):
                found[item] = {"id": item, "missing": ""}
                continue
            parts = {name: entity.get(name, []) for name in ["id", *asked["props"].split("|")]}
            labels = entity["labels"].items()
            parts["labels"] = {k: v for k, v in labels if k in asked["languages"].split("|")}
            if item in self.merged:
                parts["redirects"] = {"from": item, "to": entity["id"]}
            found[item] = parts
        return {"entities": found, "success": 1}

    def _search(self, asked):
        phrase, kinds = re.fullmatch(r'"([^"]+)" haswbstatement:(\S+)', asked["srsearch"]).groups()
        hits = [
            {"ns": 0, "title": item}
            for item in self.links
            if any(f"P31={each['id']}" in kinds.split("|") for each in self._values(item, "P31"))
            for label in self.entities[item]["labels"].values()
            if phrase.lower() in label["value"].lower()
        ]
        return {"batchcomplete": True, "query": {"search": hits[: int(asked["srlimit"])]}}

    def _articles(self, asked):
        query, start = (
            {"normalized": [], "redirects": [], "pages": []},
            int(asked.get("excontinue", 0)),
        )
        for place, title in enumerate(asked["titles"].split("|")):
            if title != (tidy := title[0].upper() + title[1:]):
                query["normalized"].append({"fromencoded": False, "from": title, "to": tidy})
            if tidy != (final := self.redirects.get(tidy, tidy)):
                query["redirects"].append({"from": tidy, "to": final})
            page = {"title": final, **self.pages.get(final, {"missing": True})}
            if asked.get("pilicense") == "any" and "missing" not in page:
                page["thumbnail"] = {"source": f"{self.server.url}/images/{place}.png"}
            if start:  # the other properties were complete in the first reply
                page = {name: page[name] for name in ("title", "extract") if name in page}
            if not start <= place < start + self.extracts_a_reply:
                page.pop("extract", None)
            query["pages"].append(page)
        reply = {"query": {name: rows for name, rows in query.items() if rows}}
        if (onward := start + self.extracts_a_reply) < len(query["pages"]):
            reply["continue"] = {"excontinue": onward, "continue": "||pageimages|pageprops"}
        return reply
