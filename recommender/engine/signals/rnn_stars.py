from dataclasses import dataclass

import torch
from torch import Tensor, nn

from recommender.engine.neural.rating_heads import Reading
from recommender.engine.signals.families.rating_network import StarsNetwork


class Head(nn.Module):
    def __init__(self, size: int, stretches: int) -> None:
        super().__init__()
        self.stretches = stretches
        self.rnn = nn.GRU(2 * size, size, batch_first=True)
        self.taste = nn.Linear(size, size + 1)

    def encode(self, reading: Reading) -> Tensor:
        states, _ = self.rnn(reading.pooled(self.stretches))
        return self.taste(states.sum(dim=1))

    def forward(self, viewers: Tensor, films: Tensor, usual: Tensor, leniency: Tensor) -> Tensor:
        product = torch.einsum("...a,...a->...", viewers[..., :-1], films)
        return (usual + leniency + viewers[..., -1] + product)[..., None]


@dataclass(frozen=True, kw_only=True)
class RnnStars(StarsNetwork):
    """A recurrent network over the history, whose films are known by their attributes too.

    It takes the history in `stretches` steps, oldest first, so that 5,000 films cost no more
    steps than 50. stars = baseline + (its states, summed and projected) · film.
    """

    label = "Predicted stars (RNN)"

    stretches: int = 4
    rate: float = 0.004
    decay: float = 0.5
    dropout: float = 0.4

    def head(self) -> Head:
        return Head(self.size, self.stretches)
