import numpy as np
import torch
from torch import Tensor, nn

from recommender.engine.arrays import Floats, best
from recommender.engine.dataset import Dataset

MOST_OWN_VECTORS = 8000
FEWEST_RATINGS = 3


class FilmTable(nn.Module):
    """Film vectors made from content, plus a learned part for films with enough ratings."""

    traits: Tensor
    slots: Tensor

    def __init__(self, data: Dataset, size: int) -> None:
        super().__init__()
        known = best(data.counts, min(MOST_OWN_VECTORS, int((data.counts >= FEWEST_RATINGS).sum())))
        slots = np.zeros(data.shape[1], np.int64)
        slots[known] = 1 + np.arange(len(known))
        fame = np.log1p(data.counts)[:, None] / 3 - 1
        traits = np.hstack([data.catalogue.traits, fame], dtype=np.float32)
        self.register_buffer("traits", torch.from_numpy(traits))
        self.register_buffer("slots", torch.from_numpy(slots))
        self.own = nn.Embedding(len(known) + 1, size)
        self.from_content = nn.Linear(traits.shape[1], size, bias=False)

    def forward(self, films: Tensor) -> Tensor:
        return self.own(self.slots[films]) + 0.5 * self.from_content(self.traits[films])

    @torch.no_grad()
    def vectors(self) -> Floats:
        return self(torch.arange(len(self.slots), device=self.slots.device)).cpu().numpy()
