"""Text reduced to what people mean by it: no case, accents or punctuation."""

import re
import unicodedata
from collections.abc import Iterable

# Letters that Unicode does not decompose, and marks that do not split a word.
SPELLINGS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ł": "l", "ı": "i"}
    | {"&": " and ", "'": "", "’": "", "`": ""}
)
ACCENTS = re.compile(r"[\u0300-\u036f]")
WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    """Split "Amélie's WALL·E" into amelies, wall and e."""
    bare = ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return WORD.findall(bare.translate(SPELLINGS))


def squash(text: str) -> str:
    """Make a key under which "Spider-Man", "Spiderman" and "spider man" are the same."""
    return "".join(words(text)) or text.strip()


def distinct(texts: Iterable[str]) -> list[str]:
    """Tidy the spacing, and drop blanks and repeats that differ only in case."""
    kept: dict[str, str] = {}
    for text in texts:
        if tidy := " ".join(text.split()):
            kept.setdefault(tidy.casefold(), tidy)
    return list(kept.values())
