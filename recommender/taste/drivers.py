"""Which of story, action, direction and visuals a member's overall stars follow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import correlation

from accounts.stance import CRITERIA
from recommender.taste.diary import Entry

FEWEST_FILMS = 8
# Fisher's z that chance passes about once in 200 for one criterion, so once in 50 for any of four.
BEYOND_CHANCE = 2.58
TIE = 0.05


@dataclass(frozen=True)
class Link:
    criterion: str
    films: int
    correlation: float

    @property
    def length(self) -> float:
        return 100 * max(self.correlation, 0)

    @property
    def is_real(self) -> bool:
        return self.correlation > math.tanh(BEYOND_CHANCE / math.sqrt(self.films - 3))


@dataclass(frozen=True)
class Drivers:
    links: list[Link]  # the strongest first; only criteria with enough films
    films: int  # with stars and the most used score
    needed: int = FEWEST_FILMS

    @property
    def leaders(self) -> list[str]:
        real = [link for link in self.links if link.is_real]
        return [link.criterion for link in real if real[0].correlation - link.correlation < TIE]


def drivers(diary: Sequence[Entry]) -> Drivers:
    links, most = [], 0
    for criterion in CRITERIA:
        pairs = [(score, e.stars) for e in diary if e.stars and (score := e.scores[criterion])]
        most = max(most, len(pairs))
        if len(pairs) >= FEWEST_FILMS:
            scores, stars = zip(*pairs, strict=True)
            varies = len(set(scores)) > 1 and len(set(stars)) > 1
            links.append(Link(criterion, len(pairs), correlation(scores, stars) if varies else 0))
    return Drivers(sorted(links, key=lambda link: -link.correlation), most)
