"""Abstract motifs and emblems."""

import math
from random import Random

from recommender.web.titlecards.palettes import Palette
from recommender.web.titlecards.shapes import disc, line, path, sun, turned


def rays(dice: Random, inks: Palette) -> str:
    x, y, count = dice.choice((60, 100, 140)), dice.choice((100, 150)), dice.choice((9, 12, 15))
    angles = [math.pi * step / count for step in range(2 * count)]
    rim = [f"{x + 260 * math.cos(a):.0f} {y + 260 * math.sin(a):.0f}" for a in angles]
    wedges = "".join(f"M{x} {y} {a} {b}z" for a, b in zip(rim[::2], rim[1::2], strict=True))
    return path(wedges, inks.main) + disc(x, y, dice.randint(22, 38), inks.spark)


def rings(dice: Random, inks: Palette) -> str:
    drift_x, drift_y, gap = dice.randint(-6, 6), dice.randint(-5, 5), dice.randint(13, 18)
    colours = [*[inks.main, inks.sky] * 3, inks.main, inks.spark]
    return "".join(
        disc(100 + drift_x * (step - 3), 100 + drift_y * (step - 3), gap * (8 - step), colour)
        for step, colour in enumerate(colours)
    )


def eclipse(dice: Random, inks: Palette) -> str:
    x, y = dice.randint(85, 115), dice.randint(90, 105)
    shadow = disc(x + dice.choice((-14, -7, 7, 14)), y - dice.randint(3, 10), 47, inks.sky)
    return disc(x, y, 70, inks.main) + disc(x, y, 52, inks.spark) + shadow


def blinds(dice: Random, inks: Palette) -> str:
    slats = line("".join(f"M-60 {y}h320" for y in range(-40, 250, 18)), inks.sky, 7)
    light = path(f"M{dice.randint(10, 60)} 0h110l40 200H60z", inks.main) + sun(dice, inks.spark)
    return light + turned(dice.choice((-22, -12, 12, 22)), slats)


def eye(dice: Random, inks: Palette) -> str:
    x, lid = dice.randint(86, 114), dice.randint(76, 96)
    lids = f"M12 100q88-{lid} 176 0q-88 {lid}-176 0z"
    iris = disc(x, 100, 33, inks.main) + disc(x, 100, 16, inks.sky)
    return line(lids, inks.main, 16) + path(lids, inks.spark) + iris


def drips(dice: Random, inks: Palette) -> str:
    runs = (dice.randint(8, 120) for _ in range(8))
    edge = "".join(f"v{run}a6 6 0 0 0 12 0v-{run}a7 7 0 0 1 14 0" for run in runs)
    return disc(dice.randint(70, 130), 118, 44, inks.spark) + path(f"M0 0v44{edge}V0z", inks.main)


def slashes(dice: Random, inks: Palette) -> str:
    def cuts(count: int, width: int) -> str:
        starts = ((dice.randint(-90, 0), dice.randint(20, 180)) for _ in range(count))
        return "".join(f"M{x} {y}l150-{width}l150 {width}l-150 {width // 2}z" for x, y in starts)

    blades = disc(100, 100, 58, inks.main) + path(cuts(3, 10), inks.ground)
    return turned(dice.choice((-55, -35, 35)), blades + path(cuts(3, 6), inks.spark))


def chevrons(dice: Random, inks: Palette) -> str:
    bright = dice.randint(2, 4)
    bands = (
        line(f"M{n * 46 - 160}-40l120 140-120 140", inks.spark if n == bright else inks.main, 18)
        for n in range(8)
    )
    return turned(dice.choice((0, -90, -45)), "".join(bands))


def target(dice: Random, inks: Palette) -> str:
    x, y = dice.randint(70, 130), dice.randint(85, 115)
    sight = f"M0 {y}h200M{x} 0v200M{x - 40} {y}a40 40 0 1 0 0-.1"
    return disc(x, y, 64, inks.main) + line(sight, inks.spark, 2) + disc(x, y, 9, inks.spark)


def pair(dice: Random, inks: Palette) -> str:
    circles = disc(70, 100, 50, inks.main) + disc(130, 100, 50, inks.spark)
    shared = path("M100 60a50 50 0 0 1 0 80a50 50 0 0 1 0-80", inks.ground)
    return turned(dice.randint(-40, 40), circles + shared)


def bloom(dice: Random, inks: Palette) -> str:
    count, plump = dice.choice((6, 8, 10)), dice.randint(26, 42)
    petal = path(f"M100 100q-{plump}-52 0-82q{plump} 30 0 82", inks.main)
    petals = "".join(turned(360 * n // count, petal) for n in range(count))
    return petals + disc(100, 100, 17, inks.spark)


def tiles(dice: Random, inks: Palette) -> str:
    shapes = ("v50h50a50 50 0 0 0-50-50", "h50a50 50 0 0 1-50 50", "m0 25a25 25 0 1 0 0-.1")
    cells = [f"M{n % 4 * 50} {n // 4 * 50}{dice.choice(shapes)}z" for n in range(16)]
    dice.shuffle(cells)
    return path("".join(cells[:10]), inks.main) + path("".join(cells[10:]), inks.spark)


def rainbow(dice: Random, inks: Palette) -> str:
    x, y = dice.choice((40, 100, 160)), dice.randint(100, 125)
    bands = zip((76, 55, 34), (inks.main, inks.spark, inks.ground), strict=True)
    return "".join(line(f"M{x - r} 200V{y}a{r} {r} 0 0 1 {2 * r} 0V200", c, 17) for r, c in bands)


def rhythm(dice: Random, inks: Palette) -> str:
    bars = [(x, dice.randint(12, 68)) for x in range(20, 190, 18)]
    drawn = [f"M{x - 5} {100 - h}a5 5 0 0 1 10 0v{2 * h}a5 5 0 0 1-10 0z" for x, h in bars]
    return path("".join(drawn), inks.main) + path("".join(dice.sample(drawn, 3)), inks.spark)


def keyhole(dice: Random, inks: Palette) -> str:
    hole = path("M88 104a28 28 0 1 1 24 0l14 54H74z", inks.spark)
    return disc(100, 104, dice.randint(68, 84), inks.main) + turned(dice.randint(-9, 9), hole)
