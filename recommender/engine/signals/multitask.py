from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from recommender.engine.data.scale import LIKED
from recommender.engine.dataset import Dataset
from recommender.engine.neural.label_table import FIELDS, LabelTable
from recommender.engine.neural.rating_heads import Reading
from recommender.engine.signals.base import RISING
from recommender.engine.signals.families.rating_network import StarsNetwork

ODDS_PER_STAR = 2.0  # where the like head starts from


class Head(nn.Module):
    def __init__(self, size: int, hidden: int, inputs: Sequence[str]) -> None:
        super().__init__()
        self.knows_viewer, self.knows_age = "viewer" in inputs, "age" in inputs
        width = size * len(FIELDS)
        self.taste = nn.Linear(2 * width + 1, size)
        # One layer over the joined embeddings, in parts so that none is repeated for every pair.
        self.from_viewer = nn.Linear(size, hidden)
        self.from_film = nn.Linear(width, hidden, bias=False)
        self.from_product = nn.Linear(size, hidden, bias=False)
        self.heads = nn.Linear(hidden, 2)

    def encode(self, reading: Reading) -> Tensor:
        age = reading.tensor(reading.ages)[:, None] * 0.1 * self.knows_age
        return self.taste(torch.cat([reading.pooled()[:, 0] * self.knows_viewer, age], dim=1))

    def forward(self, viewers: Tensor, films: Tensor, usual: Tensor, leniency: Tensor) -> Tensor:
        product = 10 * viewers * films.unflatten(-1, (len(FIELDS), -1)).sum(dim=-2)
        shared = self.from_viewer(viewers) + self.from_film(films) + self.from_product(product)
        baseline = usual + leniency * self.knows_viewer
        odds = (baseline - LIKED + 0.5) * ODDS_PER_STAR
        return torch.stack([baseline, odds], dim=-1) + self.heads(torch.relu(shared))


@dataclass(frozen=True, kw_only=True)
class Multitask(StarsNetwork):
    """Viewer, film, genre and tag embeddings feed one shared layer, with two heads on it.

    loss = like_share × the like head's cross-entropy + the rest × the stars head's squared error.
    """

    label = "Likes and stars together"
    columns = {"stars": RISING, "like": RISING}

    inputs: Sequence[str] = ("viewer", "age", *FIELDS)
    size: int = 16
    hidden: int = 48
    like_share: float = 0.8

    def film_table(self, data: Dataset) -> LabelTable:
        return LabelTable(data, self.size, self.inputs)

    def head(self) -> Head:
        return Head(self.size, self.hidden, self.inputs)

    def loss(self, outputs: Tensor, stars: Tensor) -> Tensor:
        liked = (stars >= LIKED).float()
        like = nn.functional.binary_cross_entropy_with_logits(outputs[:, 1], liked)
        return self.like_share * like + (1 - self.like_share) * super().loss(outputs, stars)
