"""A film's title card: an SVG poster that is the same every time for the same film."""

from functools import lru_cache
from html import escape
from random import Random

from django.utils.safestring import SafeString, mark_safe

from catalog.text.titles import ENGLISH_ARTICLES
from recommender.web.titlecards.lettering import ENGRAVED, FAT, SMALL, Block, Face, fit
from recommender.web.titlecards.palettes import SILVER, Palette
from recommender.web.titlecards.shapes import Motif, line, path
from recommender.web.titlecards.styles import styles_for

WIDTH, HEIGHT, MARGIN = 200, 300, 16
LINE_GAP = 5


@lru_cache(maxsize=4096)
def title_card(title: str, year: int | None, genres: tuple[str, ...]) -> SafeString:
    dice = Random(f"{title} {year}")
    lead, *others = styles_for(genres)
    palettes, faces, frames = [*lead.palettes], [*lead.faces], ["bleed", "bleed", "inset"]
    if year and year < 1960:
        palettes, faces, frames = [*palettes, *SILVER * 2], [*faces, ENGRAVED], ["arch", "inset"]
    elif year and year < 1980:
        faces, frames = [*faces, FAT], ["inset", "arch", "bleed"]
    inks = _shuffle_inks(dice.choice(palettes), dice)
    motif = dice.choice([*lead.motifs, *lead.motifs, *(others[0].motifs if others else ())])
    frame = dice.choice(frames)

    blocks = _set_title(title, dice.choice(faces))
    text_height = round(sum(block.height + LINE_GAP for block in blocks)) - LINE_GAP
    panel = max(text_height + 2 * MARGIN, 84)
    title_on_top = frame != "arch" and dice.random() < 0.3
    art_top, panel_top = (panel, 0) if title_on_top else (0, HEIGHT - panel)
    centred = frame == "arch" or dice.random() < 0.45
    # Only the title is foreign text, and _letter escapes it.
    return mark_safe(
        f'<svg class="title-card" viewBox="0 0 {WIDTH} {HEIGHT}" aria-hidden="true">'
        + path(f"M0 0h{WIDTH}v{HEIGHT}H0z", inks.ground)
        + _art(motif, dice, inks, frame, art_top, HEIGHT - panel)
        + f'<g fill="{inks.ink}" text-anchor="{"middle" if centred else "start"}">'
        + _letter(blocks, WIDTH // 2 if centred else MARGIN, panel_top + (panel - text_height) / 2)
        + "</g></svg>"
    )


@lru_cache(maxsize=64)
def genre_art(genre: str) -> SafeString:
    """A square of art for a genre, without lettering."""
    dice, (style,) = Random(genre), styles_for([genre])
    art = _art(style.motifs[0], dice, dice.choice(style.palettes), "bleed", 0, WIDTH)
    fill = 'preserveAspectRatio="xMidYMid slice"'
    return mark_safe(f'<svg viewBox="0 0 {WIDTH} {WIDTH}" {fill} aria-hidden="true">{art}</svg>')


def _shuffle_inks(inks: Palette, dice: Random) -> Palette:
    """Trading two inks keeps the mood, and makes twins in a row much rarer."""
    return dice.choice([inks, inks._replace(sky=inks.main, main=inks.sky)])


def _set_title(title: str, face: Face) -> list[Block]:
    """A leading article and whatever follows a colon are set small, as on a poster."""
    name, _, subtitle = title.partition(": ")
    before = []
    article, _, rest = name.partition(" ")
    if face.capitals and article in ENGLISH_ARTICLES and rest:
        before, name = [fit(article, SMALL, 14)], rest
    after = [fit(subtitle, SMALL, 40)] if subtitle else []
    return [*before, fit(name, face, 72 if after else 104), *after]


def _letter(blocks: list[Block], x: int, top: float) -> str:
    drawn = []
    for face, size, lines in blocks:
        # Lines sit so that their capitals, about 0.7 em tall, are centred in the leading.
        drop = size * (face.leading + 0.7) / 2
        for words in lines:
            place = f'x="{x}" y="{top + drop:.0f}" font-size="{size}"'
            drawn.append(f'<text class="face-{face.name}" {place}>{escape(words)}</text>')
            top += size * face.leading
        top += LINE_GAP
    return "".join(drawn)


def _art(motif: Motif, dice: Random, inks: Palette, frame: str, top: int, height: int) -> str:
    edge = 0 if frame == "bleed" else 12
    y, width = top or edge, WIDTH - 2 * edge
    art = (
        f'<svg x="{edge}" y="{y}" width="{width}" height="{height - edge}" viewBox="0 0 200 200"'
        f' preserveAspectRatio="xMidYMid slice">{path("M0 0h200v200H0z", inks.sky)}'
        f"{motif(dice, inks)}</svg>"
    )
    # Hides the hairline that antialiasing leaves where layers are clipped.
    seam = f"M{edge} {y}h{width}v{height - edge}H{edge}z" if edge else f"M0 {top or height}h{WIDTH}"
    art += line(seam, inks.ground, 2)
    if frame == "arch":
        art += path("M1 1v99h11a88 88 0 0 1 176 0h11V1z", inks.ground)
    return art
