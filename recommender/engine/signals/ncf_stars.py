from dataclasses import dataclass

import torch
from torch import Tensor, nn

from recommender.engine.neural.reading import Reading
from recommender.engine.neural.stars_network import StarsNetwork

HIDDEN = 16


class Head(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.taste = nn.Linear(2 * size, size)
        self.viewer_side = nn.Linear(size, HIDDEN)
        self.film_side = nn.Linear(size, HIDDEN, bias=False)
        self.verdict = nn.Linear(HIDDEN, 1)

    def encode(self, reading: Reading) -> Tensor:
        return self.taste(reading.pooled()[:, 0])

    def forward(self, viewers: Tensor, films: Tensor, usual: Tensor, leniency: Tensor) -> Tensor:
        hidden = torch.relu(self.viewer_side(viewers) + self.film_side(films))
        product = torch.einsum("...a,...a->...", viewers, films)
        return (usual + leniency + product)[..., None] + self.verdict(hidden)


@dataclass(frozen=True, kw_only=True)
class NcfStars(StarsNetwork):
    """Neural collaborative filtering (He et al., 2017), trained on stars.

    stars = baseline + viewer · film + a small network over both. The viewer's vector is
    computed from their history, where the paper looks it up by id.
    """

    label = "Predicted stars (NCF)"

    def head(self) -> Head:
        return Head(self.size)
