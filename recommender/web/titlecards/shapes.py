"""The pieces that motifs are cut from."""

from collections.abc import Callable, Iterable
from random import Random

from recommender.web.titlecards.palettes import Palette

# A motif draws SVG shapes on a 200 by 200 field, varied by the dice that it is given.
Motif = Callable[[Random, Palette], str]


def path(outline: str, fill: str) -> str:
    return f'<path d="{outline}" fill="{fill}"/>'


def line(outline: str, colour: str, width: float) -> str:
    return f'<path d="{outline}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def disc(x: int, y: int, radius: int, fill: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>'


def dots(points: Iterable[tuple[int, int]], colour: str, size: float) -> str:
    outline = "".join(f"M{x} {y}h0" for x, y in points)
    return f'<path d="{outline}" stroke="{colour}" stroke-width="{size}" stroke-linecap="round"/>'


def stars(dice: Random, colour: str) -> str:
    return dots(((dice.randrange(200), dice.randrange(170)) for _ in range(16)), colour, 1.7)


def sun(dice: Random, colour: str) -> str:
    return disc(dice.randint(55, 145), dice.randint(68, 92), dice.randint(28, 46), colour)


def figure(x: int, y: int, colour: str) -> str:
    """Someone standing with their feet at x, y."""
    return disc(x, y - 33, 4, colour) + path(
        f"M{x - 6} {y - 28}h12l1 16h-3l-1 12h-6l-1-12h-3z", colour
    )


def turned(degrees: int, shapes: str) -> str:
    return f'<g transform="rotate({degrees} 100 100)">{shapes}</g>'
