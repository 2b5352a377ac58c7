from dataclasses import dataclass
from typing import Any

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from recommender.engine.parts import DropoutRate
from recommender.engine.signals.families.rating_network import RatingNetwork


@dataclass(frozen=True, kw_only=True)
class RnnStars(RatingNetwork):
    """A GRU for rating prediction: stars = baseline + (its states, summed and projected) · film.

    It takes the history in `stretches` steps, so that 5,000 films cost no more steps than 50.
    """

    label = "Predicted stars (RNN)"

    stretches: PositiveInt = 4
    rate: PositiveFloat = 0.004
    decay: NonNegativeFloat = 0.5  # weight decay
    dropout: DropoutRate = 0.4

    def head(self) -> Any:
        from recommender.engine.neural.rating_heads import RnnHead

        return RnnHead(self.size, self.stretches)
