"""Titles as people say them, from titles as catalogues file them."""

import html
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from catalog.text.words import distinct, squash

ENGLISH_ARTICLES = ("The", "A", "An")
ARTICLES = (
    *ENGLISH_ARTICLES,
    *("Le", "La", "Les", "L'", "Un", "Une", "Il", "Lo", "Gli", "Una", "El", "Los", "Las", "Os"),
    *("Der", "Das", "Ein", "Eine", "Het", "Een", "Det", "Den"),
)
# These can also be an English title's last word, as in "Die, Monster, Die" and "Me, Myself, I".
DOUBTFUL_ARTICLES = ("Die", "I", "De", "En", "Ett", "O", "As", "Um", "Uma", "Az")

YEAR = re.compile(r"\s*\(((?:18|19|20)\d\d)(?:\s*[-–]\s*\d{0,4})?\)\)?(?:\s*\((?:V|TV)\))?$")
LAST_BRACKET = re.compile(r"(?<=\S)\s+\(((?:[^()]|\([^()]*\))*)\)$")
ALIAS_MARK = re.compile(r"^(?:a\.k\.a\.?|aka\b)\s*", re.IGNORECASE)
TRAILING_ARTICLE = re.compile(r"(?P<name>.+?), (?P<article>[A-Z][a-z]{0,3}'?)(?P<subtitle>: .*)?")
ENTITY = re.compile(r"&#?\w+;")


class Title(NamedTuple):
    name: str
    others: list[str]
    year: int | None


def parse_title(filed: str) -> Title:
    """Take "Postman, The (Postino, Il) (1994)" apart: The Postman, Il Postino and 1994."""
    unescaped = ENTITY.sub(lambda entity: html.unescape(entity[0]), filed)
    text = " ".join(unicodedata.normalize("NFC", unescaped).split())
    year = None
    if (dated := YEAR.search(text)) and dated.start():
        text, year = text[: dated.start()], int(dated[1])
    others: list[str] = []
    while bracket := LAST_BRACKET.search(text):
        text = text[: bracket.start()]
        others.insert(0, _article_first(ALIAS_MARK.sub("", bracket[1]), foreign=True))
    name, *others = distinct([_article_first(text, foreign=False), *others]) or [""]
    return Title(name, others, year)


def without_article(title: str) -> str:
    """Drop a leading English article, which people often leave out."""
    first, _, rest = title.partition(" ")
    return rest if rest and first.capitalize() in ENGLISH_ARTICLES else title


def titles_besides(main: str, titles: Iterable[str]) -> list[str]:
    """Give a film's other titles: each of these once, less any spelling of the main one."""
    key = squash(main)
    return distinct(title for title in titles if squash(title) != key)


def _article_first(title: str, foreign: bool) -> str:
    if not (parts := TRAILING_ARTICLE.fullmatch(title)):
        return title
    name, article, subtitle = parts["name"], parts["article"], parts["subtitle"] or ""
    sounds_english = not foreign and ("," in name or article in name.split())
    if article not in ARTICLES and (sounds_english or article not in DOUBTFUL_ARTICLES):
        return title
    space = "" if article.endswith("'") else " "
    return f"{article}{space}{name}{subtitle}"
