"""A verdict is a chance of liking a film, read from its stars and checked against its score."""

from dataclasses import dataclass
from enum import StrEnum

from scipy.special import expit, logit

from recommender.engine.arrays import Floats

# The chances of four stars or more that divide the verdicts.
STRONG_CHANCE, GOOD_CHANCE, POOR_CHANCE = 0.85, 0.6, 0.4
STRONG_LIFT = 1.0  # in log-odds


class Verdict(StrEnum):
    STRONG = "A strong match"
    GOOD = "A good match"
    CROWD = "A crowd-pleaser"  # likely to be liked, but no more by this viewer than by anyone
    DETOUR = "Off your usual path"  # likely to be liked, but far down the order
    EVEN = "Could go either way"
    POOR = "Probably not for you"


@dataclass(frozen=True)
class Calibration:
    """Platt scaling of predicted stars. The defaults serve a model that holds no ratings out."""

    slope: float = 2.0  # in log-odds for each star
    even_stars: float = 3.6  # at which a like is as likely as not

    def chance(self, stars: Floats) -> Floats:
        """Of a like, from stars as they are rounded on a card."""
        return expit(self.slope * (stars.round(1) - self.even_stars))

    def stars_at(self, chance: float) -> float:
        return self.even_stars + float(logit(chance)) / self.slope


def of_likely_film(chance: float, score: float, lift: float, resembles_a_like: bool) -> Verdict:
    """`score` is against a typical well-known film, and `lift` against a viewer with no taste.

    Stars alone would not do: they flatter an acclaimed film, whoever is asking.
    """
    if score <= 0:
        return Verdict.DETOUR
    if lift <= 0:
        return Verdict.CROWD
    is_strong = chance >= STRONG_CHANCE and lift >= STRONG_LIFT and resembles_a_like
    return Verdict.STRONG if is_strong else Verdict.GOOD
