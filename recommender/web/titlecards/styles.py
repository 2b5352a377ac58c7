"""Which palettes, faces and motifs suit each genre."""

from collections.abc import Sequence
from typing import NamedTuple

from recommender.web.titlecards import patterns as p
from recommender.web.titlecards import scenes as s
from recommender.web.titlecards import things as t
from recommender.web.titlecards.lettering import (
    CONDENSED,
    ENGRAVED,
    FAT,
    GROTESQUE,
    ITALIC,
    SERIF,
    WIDE,
    Face,
)
from recommender.web.titlecards.palettes import (
    BLAZE,
    BLUSH,
    CANDY,
    COSMIC,
    DREAD,
    EARTH,
    MUTED,
    NIGHT,
    Palette,
)
from recommender.web.titlecards.shapes import Motif


class Style(NamedTuple):
    palettes: Sequence[Palette]
    faces: Sequence[Face]
    motifs: Sequence[Motif]


# The most telling genres come first: a comic western looks like a western.
STYLES = {
    "Film-Noir": Style(
        NIGHT, [CONDENSED, ITALIC], [p.blinds, s.skyline, s.doorway, t.lamppost, t.hat, t.cocktail]
    ),
    "Animation": Style(CANDY, [FAT, SERIF], [s.balloons, p.rainbow, s.waves, p.rays, p.tiles]),
    "Horror": Style(
        DREAD,
        [ENGRAVED, CONDENSED, SERIF],
        [p.drips, p.eye, s.forest, s.doorway, p.slashes, p.eclipse, p.keyhole, s.stairs],
    ),
    "Western": Style(EARTH, [FAT, ENGRAVED, CONDENSED], [s.mesa, s.peaks, p.rays]),
    "Documentary": Style(MUTED, [GROTESQUE, WIDE], [p.rings, p.rhythm, p.eye, p.tiles, s.window]),
    "Sci-Fi": Style(
        COSMIC, [WIDE, WIDE, CONDENSED], [s.planet, p.eclipse, s.grid, p.rings, t.rocket, t.saucer]
    ),
    "Musical": Style(CANDY + BLUSH, [ITALIC, FAT], [p.rhythm, s.searchlights, t.curtains]),
    "War": Style(EARTH, [CONDENSED, ENGRAVED], [s.searchlights, p.chevrons, s.birds, t.parachutes]),
    "Children": Style(CANDY, [FAT], [p.rainbow, s.balloons, p.bloom, s.tree]),
    "Fantasy": Style(COSMIC + EARTH, [ENGRAVED, ITALIC], [s.crescent, s.forest, s.peaks]),
    "Crime": Style(
        NIGHT,
        [CONDENSED, GROTESQUE, FAT],
        [s.skyline, p.blinds, p.target, s.road, t.lamppost, t.cell, t.aces, t.hat],
    ),
    "Mystery": Style(NIGHT, [ENGRAVED, SERIF], [p.keyhole, p.rings, p.eye, s.stairs, t.clock]),
    "Action": Style(BLAZE, [CONDENSED, CONDENSED, WIDE], [p.slashes, p.chevrons, p.rays, p.target]),
    "Romance": Style(
        BLUSH,
        [ITALIC, ITALIC, SERIF],
        [p.pair, p.bloom, s.horizon, s.umbrella, s.birds, t.heart, t.cocktail],
    ),
    "Adventure": Style(EARTH + BLAZE, [FAT, ENGRAVED], [s.peaks, s.waves, s.road]),
    "Thriller": Style(
        NIGHT, [CONDENSED, GROTESQUE], [p.rings, s.doorway, s.stairs, s.window, t.clock]
    ),
    "Comedy": Style(
        CANDY, [FAT, GROTESQUE], [p.tiles, p.rays, p.rainbow, s.balloons, t.grin, p.bloom]
    ),
    "Drama": Style(
        MUTED,
        [SERIF, ITALIC, GROTESQUE],
        [s.horizon, s.window, s.stairs, s.doorway, s.waves, s.road, s.tree, s.birds, t.curtains],
    ),
}


def styles_for(genres: Sequence[str]) -> list[Style]:
    """The styles of those genres, the most telling first. Unknown genres look like drama."""
    return [style for genre, style in STYLES.items() if genre in genres] or [STYLES["Drama"]]
