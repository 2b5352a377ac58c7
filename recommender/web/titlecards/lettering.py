"""Setting a title in lines that fit a card, without opening a font."""

import re
from typing import NamedTuple

MEASURE = 168
LONGEST_TEXT = 110
SMALLEST_SIZE = 7
_WORD = re.compile(r"\S{1,22}")  # A longer one is cut.


class Face(NamedTuple):
    name: str  # static/css/titlecards.css has a class for each.
    breadth: float  # Scales the letter widths below to this face.
    capitals: bool
    largest: int
    leading: float


CONDENSED = Face("condensed", 0.73, True, 60, 0.86)
WIDE = Face("wide", 1.30, True, 32, 1.0)
ENGRAVED = Face("engraved", 1.14, True, 36, 1.04)
GROTESQUE = Face("grotesque", 1.0, False, 42, 0.96)
SERIF = Face("serif", 1.02, False, 42, 0.98)
ITALIC = Face("italic", 0.97, False, 46, 0.98)
FAT = Face("fat", 1.10, False, 44, 0.95)
SMALL = Face("small", 1.2, True, 10, 1.25)

# In ems, for a bold proportional face. Unlisted letters count as wide, which errs towards fitting.
_WIDTHS = {
    letter: width
    for letters, width in {
        " .,:;'!’ijl": 0.28,
        "Ift()-/": 0.38,
        "r": 0.45,
        "Jcszkvxy?": 0.56,
        "abdeghnopquéèáàóöüñ0123456789FL": 0.61,
        "BEPSTZÉ": 0.68,
        "ACDGHKNOQRUVXY&": 0.76,
        "Mmw": 0.9,
    }.items()
    for letter in letters
}


class Block(NamedTuple):
    face: Face
    size: int
    lines: list[str]

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * self.face.leading


def fit(text: str, face: Face, height: int) -> Block:
    """The largest setting of the text that fits the card's measure and the height given."""
    words = _words(text.upper() if face.capitals else text)
    widths = [sum(_WIDTHS.get(letter, 1.0) for letter in word) for word in words]
    fits_widest = int(MEASURE / (face.breadth * max(widths, default=1)))
    largest = max(min(face.largest, fits_widest), SMALLEST_SIZE)
    for size in range(largest, SMALLEST_SIZE - 1, -1):
        block = Block(face, size, _wrap(words, widths, MEASURE / (size * face.breadth)))
        if block.height <= height:
            break
    return block


def _words(text: str) -> list[str]:
    """The pieces that a line may break between."""
    if len(text) > LONGEST_TEXT:
        text = text[: LONGEST_TEXT - 1].rstrip() + "…"
    words = _WORD.findall(text)
    if len(words) > 1 and len(words[-1]) == 1:
        words[-2:] = [" ".join(words[-2:])]  # A sequel's number looks lost on its own line.
    return words


def _wrap(words: list[str], widths: list[float], room: float) -> list[str]:
    lines: list[str] = []
    used = 0.0
    for word, width in zip(words, widths, strict=True):
        used += _WIDTHS[" "] + width
        if lines and used <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
            used = width
    return lines
