from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn

from recommender.engine.arrays import Arrays, Floats, Ints, best, nest, unnest
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.neural import training
from recommender.engine.neural.batches import Batches, sampled_softmax_loss
from recommender.engine.neural.film_table import FilmTable
from recommender.engine.signals.base import RISING, Signal, side_by_side

HIDDEN = 16
YARDSTICK = 200  # the most popular films, against which scores are centred


class Matcher(nn.Module):
    """NeuMF: a product of viewer and film vectors, plus a small network over both."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.taste = nn.Linear(2 * size, size)
        self.viewer_side = nn.Linear(size, HIDDEN)
        self.film_side = nn.Linear(size, HIDDEN, bias=False)
        self.verdict = nn.Linear(HIDDEN, 1)

    def encode(self, films: Tensor, liked: Tensor, weights: Tensor) -> Tensor:
        """The viewer's vector: from the mean of the films they liked, and of the others."""
        shares = torch.stack([weights * liked, weights * (1 - liked)], dim=1)
        means = shares @ films / (1 + weights.sum(dim=1))[:, None, None]
        return self.taste(3 * means.flatten(1))

    def forward(self, viewers: Tensor, films: Tensor) -> Tensor:
        hidden = torch.relu(self.viewer_side(viewers)[:, None] + self.film_side(films))
        product = viewers[:, None] @ films.transpose(-1, -2)
        return product[:, 0] + self.verdict(hidden)[..., 0]


@dataclass(frozen=True, kw_only=True)
class Ncf(Signal):
    """Neural collaborative filtering (He et al., 2017), trained to tell likes from other films.

    The viewer's vector is computed from their history, where the paper looks it up by id.
    """

    label = "Your taste as a whole (NCF)"
    columns = {"will_like": RISING, "affinity": RISING}

    size: int = 48
    reach: int = 100  # how far back and ahead training looks in a history
    epochs: float = 1.2
    most_steps: int = 2000
    batch: int = 128
    rivals: int = 128
    rate: float = 0.01
    decay: float = 0.1
    dropout: float = 0.3

    def learn(self, data: Dataset) -> Arrays:
        device = training.training_device()
        table, matcher = FilmTable(data, self.size), Matcher(self.size)
        network = training.assembled([table, matcher], self.seed, device)
        batches = Batches(data, self.seed, device)
        drop = training.Dropout(self.dropout, self.seed, device)

        def spread(count: int) -> Ints:
            return np.exp(batches.random.uniform(0, np.log(self.reach), count)).astype(np.int64)

        def loss() -> Tensor:
            moments = batches.moments(self.batch)
            known, real = batches.around(moments, -np.cumsum(1 + spread(24) // 12))
            ahead, exists = batches.around(moments, np.cumsum(1 + spread(16) // 8) - 1)
            films = table(batches.tensor(data.films[known]))
            viewers = drop(matcher.encode(films, *map(batches.tensor, (data.liked[known], real))))
            wanted = matcher(viewers, table(batches.tensor(data.films[ahead])))
            rivals = matcher(viewers, table(batches.rivals(self.rivals)))
            return sampled_softmax_loss(wanted, rivals, batches.tensor(exists & data.liked[ahead]))

        steps = min(self.most_steps, 30 + int(self.epochs * len(data) / self.batch))
        curve = training.optimise(network, loss, steps=steps, rate=self.rate, decay=self.decay)
        return {
            **curve,
            **nest("matcher", training.to_arrays(matcher)),
            "films": table.vectors(),
            "prior": batches.prior,
            "yardstick": best(batches.prior, YARDSTICK),
        }

    @cached_property
    def _matcher(self) -> Matcher:
        return training.from_arrays(Matcher(self.size), unnest("matcher", self.arrays))

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        vectors = self.arrays["films"]
        known = (
            vectors[history.films],
            history.liked.astype(np.float32),
            history.recency(self.reach),
        )
        viewers = self._matcher.encode(*map(torch.tensor, known))
        asked = np.concatenate([films, self.arrays["yardstick"]])
        logits = self._matcher(viewers, torch.from_numpy(vectors[asked])).numpy()
        affinity = logits[:, : len(films)] - logits[:, len(films) :].mean(axis=1, keepdims=True)
        return side_by_side(history, films, affinity + self.arrays["prior"][films], affinity)
