"""What a film is found by, and how much each of its terms weighs."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from catalog.text.titles import without_article
from catalog.text.words import squash, words

# Each field's weight, and its usual length in words. Adding that length to a field's own keeps a
# film with a single tag, or a one-line overview, from outranking every well-described one.
FIELDS = {
    "title": (3.0, 2),
    "other_titles": (1.5, 3),
    "directors": (3.0, 2),
    "cast": (3.0, 8),
    "genres": (3.0, 2),
    "tags": (3.0, 10),
    "overview": (3.0, 60),
    "year": (1.0, 1),
}
MAIN_TITLE, OTHER_TITLE = 2.0, 1.0
STOP_WORDS = frozenset(
    {"a", "an", "and", "as", "at", "by", "for", "from", "in", "is", "it", "of", "on", "the", "to"}
    | {"about", "film", "films", "movie", "movies", "that", "was", "who", "with"}
)


def term_weights(film: Mapping[str, Any]) -> dict[str, float]:
    """Sum over the fields: field weight × (1 + ln count) / √(length + usual length).

    This is the TF half of TF-IDF. The IDF is applied at query time, so that one film's weights
    never depend on another's and a single film can be indexed alone.
    """
    weights: dict[str, float] = {}
    for field, (field_weight, usual_length) in FIELDS.items():
        if not (value := film[field]):
            continue
        if field == "overview":
            terms = [stem(word) for word in words(value) if word not in STOP_WORDS]
            length = len(terms)
        else:
            phrases = [words(text) for text in (value if isinstance(value, list) else [str(value)])]
            terms = [term for phrase in phrases for term in (*map(stem, phrase), *pairs(phrase))]
            length = sum(map(len, phrases))
        dilution = math.sqrt(length + usual_length)
        for term, count in Counter(terms).items():
            weight = field_weight * (1 + math.log(count)) / dilution
            weights[term] = weights.get(term, 0) + weight
    return weights


def pairs(phrase: Sequence[str]) -> list[str]:
    """Join neighbouring words, so that Michael Mann is not Michael Cera with Leslie Mann."""
    return [f"_{first}_{second}" for first, second in pairwise(phrase)]


def is_pair(term: str) -> bool:
    return term.startswith("_")


def stem(word: str) -> str:
    """Fold regular plurals, and little else: most of what people search for is names."""
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    return word[:-2] + "y" if len(word) > 4 and word.endswith("ie") else word


def title_weights(film: Mapping[str, Any]) -> dict[str, float]:
    """Key every way to type the film's whole title."""
    titles = [film["title"], *film["other_titles"]]
    spellings = {each for title in titles for each in (title, without_article(title))}
    return dict.fromkeys(map(squash, spellings), OTHER_TITLE) | {squash(film["title"]): MAIN_TITLE}
