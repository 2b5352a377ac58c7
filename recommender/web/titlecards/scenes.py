"""Motifs that show a place."""

from random import Random

from recommender.web.titlecards.palettes import Palette
from recommender.web.titlecards.shapes import disc, dots, figure, line, path, stars, sun, turned


def planet(dice: Random, inks: Palette) -> str:
    size = dice.randint(40, 54)
    far, near = (f"M8 100a92 20 0 0 {sweep} 184 0" for sweep in (1, 0))
    body = line(far, inks.spark, 3) + disc(100, 100, size, inks.main) + line(near, inks.spark, 3)
    return stars(dice, inks.spark) + turned(dice.randint(-35, 35), body)


def grid(dice: Random, inks: Palette) -> str:
    floor = "".join(f"M{100 + 18 * n} 120l{52 * n} 80" for n in range(-5, 6))
    floor += "".join(f"M0 {120 + 3 * n * n}h200" for n in range(6))
    sky = stars(dice, inks.spark) + disc(100, dice.randint(92, 112), 52, inks.spark)
    return sky + path("M0 120h200v80H0z", inks.ground) + line(floor, inks.main, 1.3)


def skyline(dice: Random, inks: Palette) -> str:
    def blocks(low: int, high: int) -> str:
        roofs = (f"V{dice.randint(low, high)}h{dice.randint(14, 26)}" for _ in range(15))
        return f"M0 200{''.join(roofs)}V200z"

    lit = "".join(
        f"M{dice.randrange(6, 196, 9)} {dice.randrange(152, 182, 9)}v4" for _ in range(14)
    )
    city = path(blocks(75, 130), inks.main) + path(blocks(112, 150), inks.ground)
    return sun(dice, inks.spark) + city + line(lit, inks.spark, 3)


def doorway(dice: Random, inks: Palette) -> str:
    x, lean = dice.randint(50, 104), dice.randint(-50, 50)
    light = path(f"M{x} 135h46L{x + 110 + lean} 200H{x - 64 + lean}z", inks.main)
    return light + path(f"M{x} 42h46v93h-46z", inks.spark) + figure(x + 23, 135, inks.sky)


def stairs(dice: Random, inks: Palette) -> str:
    step = dice.randint(2, 5)
    flight = path("M0 200V176" + "h25v-14" * 8 + "V200z", inks.ground)
    behind = disc(25 * step + 12, 150 - 14 * step, 42, inks.spark)
    behind += path("M0 200V150" + "h25v-6" * 8 + "V200z", inks.main)
    return behind + flight + figure(25 * step + 12, 176 - 14 * step, inks.ground)


def forest(dice: Random, inks: Palette) -> str:
    def trees(top: int, count: int) -> str:
        tips = ((n * 200 // (count - 1), top + dice.randint(0, 45)) for n in range(count))
        return "".join(f"M{x} {y}l26 130h-52z" for x, y in tips)

    return sun(dice, inks.spark) + path(trees(65, 8), inks.main) + path(trees(100, 10), inks.ground)


def searchlights(dice: Random, inks: Palette) -> str:
    def beam(foot: int) -> str:
        return f"M{foot} 200L{dice.randint(-20, 170)} 0h46z"

    hill = path(f"M0 200V165q{dice.randint(50, 150)}-36 200 0v35z", inks.ground)
    return path(beam(25) + beam(175), inks.main) + path(beam(100), inks.spark) + hill


def peaks(dice: Random, inks: Palette) -> str:
    def ridge(top: int, step: int) -> str:
        heights = (top + n % 2 * 34 + dice.randint(-14, 14) for n in range(7))
        return (
            "M-20 200" + "".join(f" {n * step - 20} {y}" for n, y in enumerate(heights)) + "V200z"
        )

    return (
        sun(dice, inks.spark) + path(ridge(92, 40), inks.main) + path(ridge(132, 52), inks.ground)
    )


def mesa(dice: Random, inks: Palette) -> str:
    buttes = (
        f"M{dice.randint(-30, 10)} 160l22-22 5-46h34l5 42 24 26M132 160l14-16 3-34h16l4 36 20 14"
    )
    plain = path("M0 158h200v42H0z", inks.ground) + figure(dice.randint(98, 122), 159, inks.ground)
    return disc(dice.randint(90, 120), 118, 62, inks.spark) + path(buttes, inks.main) + plain


def waves(dice: Random, inks: Palette) -> str:
    span, swell = dice.choice((40, 60, 100)), dice.randint(12, 24)

    def sea(y: int) -> str:
        return (
            f"M-{dice.randrange(span)} 200V{y}q{span // 2}-{swell} {span} 0{f't{span} 0' * 6}V200z"
        )

    bands = zip((112, 136, 160), (inks.main, inks.sky, inks.ground), strict=True)
    return sun(dice, inks.spark) + "".join(path(sea(y), colour) for y, colour in bands)


def horizon(dice: Random, inks: Palette) -> str:
    x = dice.randint(65, 135)
    glints = "".join(f"M{x - 40 + 7 * n} {128 + 9 * n}h{80 - 14 * n}" for n in range(6))
    sea = path("M0 120h200v80H0z", inks.main) + line(glints, inks.spark, 3)
    return disc(x, dice.randint(92, 116), 44, inks.spark) + sea


def window(dice: Random, inks: Palette) -> str:
    lit = dice.randrange(6)
    panes = ((32 + n % 3 * 48, 40 + n // 3 * 64, n == lit) for n in range(6))
    return "".join(
        path(f"M{x} {y}h40v56h-40z", inks.spark if on else inks.main)
        + (figure(x + 20, y + 56, inks.sky) if on else "")
        for x, y, on in panes
    )


def balloons(dice: Random, inks: Palette) -> str:
    spots = [(x + dice.randint(-8, 8), dice.randint(55, 120)) for x in range(36, 170, 32)]
    strings = line("".join(f"M{x} {y}Q{x} 165 100 205" for x, y in spots), inks.ground, 1.2)
    return strings + dots(spots[::2], inks.main, 52) + dots(spots[1::2], inks.spark, 44)


def crescent(dice: Random, inks: Palette) -> str:
    x = dice.randint(60, 140)
    moon = disc(x, 76, 38, inks.spark) + disc(x + dice.choice((-15, 15)), 68, 33, inks.sky)
    towers = ((left, dice.randint(112, 150)) for left in range(8, 190, 32))
    castle = "".join(f"M{left} 200V{y}h-3l14-30 14 30h-3V200z" for left, y in towers)
    return moon + stars(dice, inks.spark) + path(castle + "M0 164h200v36H0z", inks.main)


def road(dice: Random, inks: Palette) -> str:
    x = dice.randint(60, 140)
    land = path("M0 112h200v88H0z", inks.main) + path(f"M{x} 112L170 200H30z", inks.ground)
    dashes = ((x + (100 - x) * n * n // 25, 116 + 3 * n * n, n) for n in range(1, 5))
    paint = "".join(f"M{left} {y}l{(100 - x) * n / 36:.1f} {2.5 * n}" for left, y, n in dashes)
    return disc(x, 104, dice.randint(30, 50), inks.spark) + land + line(paint, inks.spark, 2.5)


def tree(dice: Random, inks: Palette) -> str:
    x = dice.randint(75, 125)
    crown = [(x + dice.randint(-34, 34), dice.randint(58, 96)) for _ in range(9)]
    fruit = [(left + dice.randint(-16, 16), y + dice.randint(-16, 12)) for left, y in crown]
    trunk = line(f"M{x} 170V88m0 36 20-24m-20 12-16-18", inks.ground, 6)
    hill = path(f"M0 200V172Q{x} 138 200 172v28z", inks.ground)
    return dots(crown, inks.main, 56) + dots(fruit, inks.spark, 8) + trunk + hill


def birds(dice: Random, inks: Palette) -> str:
    flock = ((dice.randint(15, 150), y, dice.randint(9, 20)) for y in range(52, 160, 22))
    wings = "".join(f"M{x} {y}q{s}-{s // 2} {s} {s // 2}q0-{s} {s}-{s // 2}" for x, y, s in flock)
    x = dice.randint(75, 125)
    return disc(x, 100, 74, inks.main) + disc(x, 100, 50, inks.spark) + line(wings, inks.ground, 3)


def umbrella(dice: Random, inks: Palette) -> str:
    rain = "".join(f"M{dice.randrange(210)} {dice.randrange(190)}l-6 18" for _ in range(26))
    canopy = path("M40 104a60 60 0 0 1 120 0" + "q-15-14-30 0" * 4, inks.spark)
    handle = line("M100 38v112a9 9 0 0 1-18 0", inks.spark, 3.5)
    return line(rain, inks.main, 2) + turned(dice.randint(-22, 22), handle + canopy)
