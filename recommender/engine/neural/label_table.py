from collections.abc import Collection

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from recommender.engine.arrays import Floats, unit_rows
from recommender.engine.dataset import Dataset

FIELDS = ("film", "genres", "tags", "directors")
FEWEST_RATINGS = 5  # for a film or label to have an embedding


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
            embedded = (data.counts @ carried[name] >= FEWEST_RATINGS) & (name in fields)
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
