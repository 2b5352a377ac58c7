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

STRIDE = 4  # Neighbouring steps have nearly the same future, so only some are trained on.
YARDSTICK = 1000  # the most popular films, against which scores are normalised


class Reader(nn.Module):
    """Reads films with their stars, and after each says what will be watched and liked next."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.verdict = nn.Linear(2 * size + 1, size)
        self.gru = nn.GRU(size, size, batch_first=True)
        self.heads = nn.Linear(2 * size, 2 * size)

    def forward(self, films: Tensor, stars: Tensor) -> Tensor:
        warmth = (stars[..., None] - 3.5) / 1.5
        steps = films + self.verdict(torch.cat([films, films * warmth, warmth], dim=-1))
        counts = torch.arange(1, steps.shape[1] + 1, device=steps.device)[:, None]
        return torch.cat([self.gru(steps)[0], steps.cumsum(dim=1) / counts], dim=-1)

    def wishes(self, states: Tensor) -> Tensor:
        return self.heads(states).unflatten(-1, (2, -1))


@dataclass(frozen=True, kw_only=True)
class Gru(Signal):
    """A recurrent network over the latest films, trained to foresee the next several."""

    label = "Your recent run of films (RNN)"
    columns = {"will_like": RISING, "will_watch": RISING}

    size: int = 64
    length: int = 24
    horizon: int = 12
    epochs: float = 7
    most_steps: int = 2500
    batch: int = 64
    rivals: int = 256
    rate: float = 0.01
    decay: float = 0.5
    dropout: float = 0.3

    def learn(self, data: Dataset) -> Arrays:
        device = training.training_device()
        table, reader = FilmTable(data, self.size), Reader(self.size)
        network = training.assembled([table, reader], self.seed, device)
        batches = Batches(data, self.seed, device)
        drop = training.Dropout(self.dropout, self.seed, device)

        def loss() -> Tensor:
            moments = batches.moments(self.batch)
            firsts = np.maximum(moments - self.length // 2, data.starts[data.viewers[moments]])
            read, real = batches.around(firsts, np.arange(self.length))
            asked = slice(int(batches.random.integers(STRIDE)), None, STRIDE)
            ahead, exists = batches.around(read[:, asked], 1 + np.arange(self.horizon))
            watched = exists * real[:, asked, None] * 0.9 ** np.arange(self.horizon)
            weights = np.stack([(watched > 0) * data.liked[ahead], watched], axis=2)
            films = table(batches.tensor(data.films[read]))
            states = reader(drop(films), batches.tensor(data.stars[read]))[:, asked]
            wishes = reader.wishes(drop(states))
            wanted = wishes @ table(batches.tensor(data.films[ahead])).transpose(-1, -2)
            rivals = wishes @ table(batches.rivals(self.rivals)).T
            return sampled_softmax_loss(wanted, rivals, batches.tensor(weights))

        steps = min(self.most_steps, 30 + int(self.epochs * len(data) / self.batch / self.length))
        curve = training.optimise(network, loss, steps=steps, rate=self.rate, decay=self.decay)
        return {
            **curve,
            **nest("reader", training.to_arrays(reader)),
            "films": table.vectors(),
            "prior": batches.prior,
            "yardstick": best(batches.prior, YARDSTICK),
        }

    @cached_property
    def _reader(self) -> Reader:
        return training.from_arrays(Reader(self.size), unnest("reader", self.arrays))

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        wishes = self._wishes(history)
        asked = np.concatenate([films, self.arrays["yardstick"]])
        logits = wishes.reshape(-1, self.size) @ self.arrays["films"].take(asked, axis=0).T
        logits += self.arrays["prior"][asked]
        total = np.exp(logits[:, len(films) :]).sum(axis=1, keepdims=True)
        chances = logits[:, : len(films)] - np.log(total)
        return side_by_side(history, films, chances[::2], chances[1::2])

    def sweep(self, history: History, column: str, catalogue_size: int) -> Floats:
        wish = self._wishes(history)[:, [*self.columns].index(column)]
        return wish @ self.arrays["films"].T + self.arrays["prior"]

    def _wishes(self, history: History) -> Floats:
        """Versions × heads × size."""
        return history.remembered(self, lambda: self._read(history))

    def _read(self, history: History) -> Floats:
        positions, real = history.latest(self.length)
        if not real.any():
            return np.zeros((history.versions, 2, self.size), np.float32)
        read = self.arrays["films"][history.films[positions]], history.stars[positions]
        states = self._reader(*map(torch.from_numpy, read))
        last = states[np.arange(history.versions), real.sum(axis=1) - 1]
        return self._reader.wishes(last).numpy() * real[:, :1, None]
