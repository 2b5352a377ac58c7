"""Two ways to give every film a trainable vector."""

from collections.abc import Collection

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from recommender.engine.arrays import Floats, best, unit_rows
from recommender.engine.dataset import Dataset

MOST_OWN_VECTORS = 8000
FEWEST_RATINGS, FEWEST_LABEL_RATINGS = 3, 5  # for an embedding of its own
CONTENT_WEIGHT = 0.5
FIELDS = ("film", "genres", "tags", "directors")


class FilmTable(nn.Module):
    """Film vectors made from content, plus a learned part for films with enough ratings."""

    content_features: Tensor
    slots: Tensor

    def __init__(self, data: Dataset, size: int) -> None:
        super().__init__()
        known = best(data.counts, min(MOST_OWN_VECTORS, int((data.counts >= FEWEST_RATINGS).sum())))
        slots = np.zeros(data.shape[1], np.int64)
        slots[known] = 1 + np.arange(len(known))
        popularity = np.log1p(data.counts)[:, None] / 3 - 1  # roughly within ±1
        content_features = np.hstack(
            [data.catalogue.content_features, popularity], dtype=np.float32
        )
        self.register_buffer("content_features", torch.from_numpy(content_features))
        self.register_buffer("slots", torch.from_numpy(slots))
        self.own = nn.Embedding(len(known) + 1, size)
        self.from_content = nn.Linear(content_features.shape[1], size, bias=False)

    def forward(self, films: Tensor) -> Tensor:
        return self.own(self.slots[films]) + CONTENT_WEIGHT * self.from_content(
            self.content_features[films]
        )

    @torch.no_grad()
    def vectors(self) -> Floats:
        return self(torch.arange(len(self.slots), device=self.slots.device)).cpu().numpy()


class LabelTable(nn.Module):
    """Film vectors made of one embedding for each of FIELDS; those left out are zero."""

    def __init__(self, data: Dataset, size: int, fields: Collection[str]) -> None:
        super().__init__()
        films = data.catalogue
        carried = {
            "film": sparse.eye_array(len(films), dtype=np.float32, format="csr"),
            "genres": films.genre_labels.matrix,
            "tags": films.tag_labels.matrix,
            "directors": films.director_labels.matrix,
        }
        blocks = []
        for name in FIELDS:
            embedded = (data.counts @ carried[name] >= FEWEST_LABEL_RATINGS) & (name in fields)
            blocks.append(unit_rows(carried[name][:, embedded]))
        self.films = len(films)
        self.bags = sparse.csr_array(sparse.block_diag(blocks))  # field by field, then film by film
        self.embeddings = nn.Embedding(max(self.bags.shape[1], 1), size)

    def forward(self, films: Tensor) -> Tensor:
        rows = films.cpu().numpy()[:, None] + self.films * np.arange(len(FIELDS))
        bags = self.bags[rows.ravel()]
        labels, starts = (
            torch.as_tensor(each, dtype=torch.int64, device=films.device)
            for each in (bags.indices, bags.indptr[:-1])
        )
        shares = torch.as_tensor(bags.data, device=films.device)
        return nn.functional.embedding_bag(
            labels, self.embeddings.weight, starts, mode="sum", per_sample_weights=shares
        ).reshape(len(films), -1)

    @torch.no_grad()
    def vectors(self) -> Floats:
        return self(torch.arange(self.films, device=self.embeddings.weight.device)).cpu().numpy()
