"""Training and serving for the networks that predict stars.

Each learns what to add to the baseline, from a viewer's history and a film's vector. Training
hides some ratings of a batch of viewers, and predicts them from the rest.
"""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from recommender.engine.arrays import Arrays, Floats, Ints, nest, unnest
from recommender.engine.data.people import ANYONE, encode, learn_coding
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.neural import training
from recommender.engine.neural.embeddings import FilmTable
from recommender.engine.neural.rating_heads import Reading
from recommender.engine.numerics.baseline import VIEWER_DOUBT, fit_baseline, read_history
from recommender.engine.numerics.compression import compress, expand, rows_of
from recommender.engine.signals.base import RISING, Signal

HIDDEN_SHARE = 0.3
LONGEST_HISTORY = 600  # Longer ones are thinned in training.
RATINGS_PER_EPOCH = 4  # for the average viewer: short histories are soon learned by heart


@dataclass(frozen=True, kw_only=True)
class StarsNetwork(Signal):
    columns = {"stars": RISING}
    predicts_stars = True

    size: int = 32
    epochs: float = 8
    most_steps: int = 1500
    batch: int = 6000  # ratings, both read and hidden
    rate: float = 0.006
    decay: float = 2.0
    dropout: float = 0.5
    pruned: float = 0.0
    int8: bool = True

    @abstractmethod
    def head(self) -> Any:
        """A module with `encode(reading)`, and `forward(viewers, films, usual, leniency)`."""

    def film_table(self, data: Dataset) -> Any:
        return FilmTable(data, self.size)

    def loss(self, outputs: Tensor, stars: Tensor) -> Tensor:
        return nn.functional.mse_loss(outputs[:, 0], stars)

    def learn(self, data: Dataset) -> Arrays:
        device = training.training_device()
        table, head = self.film_table(data), self.head()
        network = training.assembled([table, head], self.seed, device)
        drop = training.Dropout(self.dropout, self.seed, device)
        random = np.random.default_rng(self.seed)
        usual, _ = fit_baseline(data)
        coding = learn_coding(data.people)
        ages = encode(data.people or [ANYONE] * data.shape[0], coding)[:, 0]
        active = np.flatnonzero(data.per_viewer())
        count = int(np.clip(self.batch * len(active) / len(data), 1, len(active)))

        def loss() -> Tensor:
            viewers = random.choice(active, count, replace=False)
            ratings, owners = _ratings_of(data, viewers, random)
            hidden = random.random(len(ratings)) < HIDDEN_SHARE
            films, slots = np.unique(data.films[ratings], return_inverse=True)
            beyond = data.stars[ratings] - usual[films][slots]
            totals, lengths = (np.bincount(owners, w * ~hidden, count) for w in (beyond, 1.0))
            leniency = (totals / (lengths + VIEWER_DOUBT))[owners]
            vectors = table(torch.as_tensor(films, dtype=torch.int64, device=device))
            read = slots[~hidden], owners[~hidden], (beyond - leniency)[~hidden]
            reading = Reading(drop(vectors), *read, ages[viewers])
            asked = owners, slots, usual[films][slots], leniency, data.stars[ratings]
            owner, slot, *baseline, stars = (reading.tensor(each[hidden]) for each in asked)
            tastes = drop(head.encode(reading)).index_select(0, owner)
            return self.loss(head(tastes, vectors.index_select(0, slot), *baseline), stars)

        epochs = min(self.epochs, len(data) / len(active) / RATINGS_PER_EPOCH)
        steps = min(self.most_steps, 30 + int(epochs * len(data) / self.batch / HIDDEN_SHARE))
        curve = training.optimise(network, loss, steps=steps, rate=self.rate, decay=self.decay)
        weights = {**nest("head", training.to_arrays(head)), "films": table.vectors()}
        stored = compress(weights, pruned=self.pruned, int8=self.int8)
        return {**stored, **curve, **nest("coding", coding), "film_means": usual}

    @cached_property
    def _head(self) -> Any:
        return training.from_arrays(self.head(), expand(unnest("head", self.arrays)))

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        usual = self.arrays["film_means"]
        leniency, surprises = read_history(history, usual)
        owners, places = np.nonzero(history.kept)
        age = encode([history.person], unnest("coding", self.arrays))[:, 0]
        watched = torch.from_numpy(self._vectors(history.films))
        ages = age.repeat(history.versions)
        reading = Reading(watched, places, owners, surprises[history.kept], ages)
        asked = map(reading.tensor, (self._vectors(films), usual[films], leniency))
        return self._head(self._head.encode(reading)[:, None], *asked).numpy()

    def evidence(self, history: History, films: Ints) -> Floats:
        return self._vectors(history.films) @ self._vectors(films).T

    def _vectors(self, films: Ints) -> Floats:
        return rows_of(self.arrays, "films", films)


def _ratings_of(data: Dataset, viewers: Ints, random: np.random.Generator) -> tuple[Ints, Ints]:
    """Positions of these viewers' ratings, and which of the viewers gave each."""
    lengths = data.starts[viewers + 1] - data.starts[viewers]
    owners = np.repeat(np.arange(len(viewers)), lengths)
    positions = np.arange(len(owners)) + (data.starts[viewers + 1] - np.cumsum(lengths))[owners]
    kept = random.random(len(owners)) * lengths[owners] < LONGEST_HISTORY
    return positions[kept], owners[kept]
