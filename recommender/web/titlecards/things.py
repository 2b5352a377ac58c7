"""Motifs that show a thing."""

from random import Random

from recommender.web.titlecards.palettes import Palette
from recommender.web.titlecards.shapes import disc, dots, figure, line, path, stars, turned


def clock(dice: Random, inks: Palette) -> str:
    hours = "".join(turned(30 * n, line("M100 50v7m0 86v7", inks.sky, 3)) for n in range(6))
    hands = turned(dice.randint(-40, -8), line("M100 106V72", inks.sky, 6))
    hands += turned(dice.randint(40, 320), line("M100 108V60", inks.sky, 3))
    return disc(100, 100, 68, inks.main) + disc(100, 100, 56, inks.spark) + hours + hands


def lamppost(dice: Random, inks: Palette) -> str:
    x = dice.randint(75, 125)
    light = path(f"M{x - 7} 56h14l52 104H{x - 59}z", inks.main) + disc(x, 56, 9, inks.spark)
    post = line(f"M{x - 34} 160V62q0-22 22-22t12 10", inks.ground, 4)
    street = path("M0 158h200v42H0z", inks.ground)
    return light + post + street + figure(x + dice.randint(0, 22), 159, inks.spark)


def cell(dice: Random, inks: Palette) -> str:
    moon = disc(dice.randint(78, 122), dice.randint(80, 105), 24, inks.spark)
    bars = line("M70 40v120m30-120v120m30-120v120M40 128h120", inks.sky, 7)
    return path("M44 156V98a56 56 0 0 1 112 0v58z", inks.main) + moon + bars


def aces(dice: Random, inks: Palette) -> str:
    card = "M70 50h60a6 6 0 0 1 6 6v88a6 6 0 0 1-6 6H70a6 6 0 0 1-6-6V56a6 6 0 0 1 6-6z"
    spade = "M100 74c-34 26-20 48-3 36l-5 14h16l-5-14c17 12 31-10-3-36z"
    tilt = dice.randint(-4, 14)
    under = "".join(
        turned(tilt - degrees, path(card, colour))
        for degrees, colour in ((44, inks.ground), (22, inks.main))
    )
    return under + turned(tilt, path(card, inks.spark) + path(spade, inks.sky))


def hat(dice: Random, inks: Palette) -> str:
    crown = "M62 104l8-40q16-10 30-2 14-8 30 2l8 40q26 2 34 12-72 18-144 0 8-10 34-12z"
    felt = path(crown, inks.ground) + line("M64 96q36 9 72 0", inks.main, 8)
    collar = path("M20 200l34-58 46 24 46-24 34 58z", inks.ground)
    return disc(100, 104, 70, inks.spark) + turned(dice.randint(-14, 14), felt) + collar


def rocket(dice: Random, inks: Palette) -> str:
    trail = path("M90 124h20l22 130H68z", inks.main)
    hull = path("M100 44q24 26 14 62l14 22H72l14-22q-10-36 14-62z", inks.spark)
    ship = trail + hull + disc(100, 82, 7, inks.sky)
    return stars(dice, inks.spark) + turned(dice.choice((-40, -20, 20, 40)), ship)


def saucer(dice: Random, inks: Palette) -> str:
    x = dice.randint(75, 125)
    beam = path(f"M{x - 14} 76h28l34 90H{x - 48}z", inks.main)
    craft = disc(x, 62, 17, inks.main) + path(f"M{x - 52} 72q52-26 104 0-52 22-104 0z", inks.spark)
    land = path("M0 160h200v40H0z", inks.ground) + figure(x, dice.randint(135, 160), inks.spark)
    return stars(dice, inks.spark) + beam + craft + land


def heart(dice: Random, inks: Palette) -> str:
    halves = (("M100 74c-22-44-112 4 0 82z", inks.main), ("M100 74c22-44 112 4 0 82z", inks.spark))
    return turned(dice.randint(-16, 16), "".join(path(*half) for half in halves))


def grin(dice: Random, inks: Palette) -> str:
    x = dice.randint(92, 108)
    face = dots([(x - 20, 84), (x + 20, 84)], inks.sky, 14)
    face += path(f"M{x - 34} 104h68a34 34 0 0 1-68 0z", inks.sky)
    head = disc(108, 106, 62, inks.main) + disc(100, 100, 62, inks.spark)
    return head + turned(dice.randint(-24, 24), face)


def cocktail(dice: Random, inks: Palette) -> str:
    glass = path("M56 58h88l-41 50v40l22 8H75l22-8v-40z", inks.spark)
    olive = line("M128 42 96 90", inks.ground, 2.5) + disc(105, 76, 7, inks.main)
    behind = disc(dice.randint(80, 120), 100, 66, inks.main)
    return behind + turned(dice.randint(-18, 18), glass + olive)


def curtains(dice: Random, inks: Palette) -> str:
    x = dice.randint(88, 112)
    light = path(f"M{x - 8} 0h16l34 156H{x - 42}z", inks.spark)
    drapes = "M0 0h78Q70 90 22 116l14 44H0zM200 0h-78q8 90 56 116l-14 44h36z"
    stage = path("M0 156h200v44H0z", inks.ground) + figure(x, 157, inks.ground)
    return light + path(drapes, inks.main) + stage


def parachutes(dice: Random, inks: Palette) -> str:
    spots = [(x, dice.randint(58, 122)) for x in (40, 100, 160)]
    canopies = "".join(f"M{x - 24} {y}a24 24 0 0 1 48 0z" for x, y in spots)
    cords = "".join(f"M{x - 23} {y}l23 34 23-34m-23 0v34" for x, y in spots)
    jumpers = dots(((x, y + 36) for x, y in spots), inks.ground, 8)
    sun = disc(dice.randint(70, 130), 110, 62, inks.main)
    return sun + line(cords, inks.ground, 1.2) + path(canopies, inks.spark) + jumpers
