"""Training and serving for the networks that predict stars.

Each learns what to add to the baseline, from a viewer's history and a film's vector. Training
hides some ratings of a batch of viewers, and predicts them from the rest.
"""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from recommender.engine.arrays import Arrays, Floats, Ints, nest, unnest
from recommender.engine.data.people import ANYONE, encode, learn_coding
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.neural.layers import Values
from recommender.engine.numerics.baseline import USER_SHRINKAGE, fit_baseline, history_baseline
from recommender.engine.numerics.compression import compress, expand, rows_of
from recommender.engine.parts import DropoutRate, Share
from recommender.engine.signals.base import RISING, Signal

HIDDEN_SHARE = 0.3  # of a batch's ratings, which are predicted from the rest
LONGEST_HISTORY = 600  # Longer ones are thinned in training.
RATINGS_PER_EPOCH = 4  # for the average viewer: short histories are soon learned by heart


@dataclass(frozen=True, kw_only=True)
class RatingNetwork(Signal):
    columns = {"stars": RISING}
    predicts_stars = True

    size: PositiveInt = 32  # of an embedding
    epochs: PositiveFloat = 8
    most_steps: PositiveInt = 1500
    batch: PositiveInt = 6000  # ratings, both read and hidden
    rate: PositiveFloat = 0.006  # learning rate
    decay: NonNegativeFloat = 2.0  # weight decay
    dropout: DropoutRate = 0.5
    pruned: Share = 0.0
    int8: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        import_module("torch")  # A trainer's thread limit reaches only what is already loaded.

    @abstractmethod
    def head(self) -> Any:
        """One of `neural.rating_heads`."""

    def film_table(self, data: Dataset) -> Any:
        from recommender.engine.neural.embeddings import FilmTable

        return FilmTable(data, self.size)

    def loss(self, outputs: Values, stars: Values) -> Values:
        from torch.nn.functional import mse_loss

        return mse_loss(outputs[:, 0], stars)

    def learn(self, data: Dataset) -> Arrays:
        from recommender.engine.neural import rating_heads, training

        device = training.training_device()
        table, head = self.film_table(data), self.head()
        network = training.assembled([table, head], self.seed, device)
        drop = training.Dropout(self.dropout, self.seed, device)
        random = np.random.default_rng(self.seed)
        film_means, _ = fit_baseline(data)
        coding = learn_coding(data.people)
        ages = encode(data.people or [ANYONE] * data.shape[0], coding)[:, 0]
        active = np.flatnonzero(data.per_viewer())
        count = int(np.clip(self.batch * len(active) / len(data), 1, len(active)))

        def loss() -> Values:
            viewers = random.choice(active, count, replace=False)
            ratings, owners = _ratings_of(data, viewers, random)
            hidden = random.random(len(ratings)) < HIDDEN_SHARE
            films, slots = np.unique(data.films[ratings], return_inverse=True)
            beyond = data.stars[ratings] - film_means[films][slots]
            totals, lengths = (np.bincount(owners, w * ~hidden, count) for w in (beyond, 1.0))
            user_bias = (totals / (lengths + USER_SHRINKAGE))[owners]
            vectors = table(training.tensor(films, device))
            read = slots[~hidden], owners[~hidden], (beyond - user_bias)[~hidden]
            histories = rating_heads.HistoryBatch(drop(vectors), *read, ages[viewers])
            asked = owners, slots, film_means[films][slots], user_bias, data.stars[ratings]
            owner, slot, *baseline, stars = (histories.tensor(each[hidden]) for each in asked)
            tastes = drop(head.encode(histories)).index_select(0, owner)
            return self.loss(head(tastes, vectors.index_select(0, slot), *baseline), stars)

        epochs = min(self.epochs, len(data) / len(active) / RATINGS_PER_EPOCH)
        steps = int(epochs * len(data) / self.batch / HIDDEN_SHARE)
        steps = min(self.most_steps, training.FEWEST_STEPS + steps)
        curve = training.optimise(network, loss, steps=steps, rate=self.rate, decay=self.decay)
        weights = {**nest("head", training.to_arrays(head)), "films": table.vectors()}
        stored = compress(weights, pruned=self.pruned, int8=self.int8)
        return {**stored, **curve, **nest("coding", coding), "film_means": film_means}

    @cached_property
    def _head(self) -> Any:
        from recommender.engine.neural.training import from_arrays

        return from_arrays(self.head(), expand(unnest("head", self.arrays)))

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        import torch

        from recommender.engine.neural.rating_heads import HistoryBatch

        film_means = self.arrays["film_means"]
        user_bias, residuals = history_baseline(history, film_means)
        owners, places = np.nonzero(history.kept)
        age = encode([history.person], unnest("coding", self.arrays))[:, 0]
        watched = torch.from_numpy(self._vectors(history.films))
        ages = age.repeat(history.versions)
        histories = HistoryBatch(watched, places, owners, residuals[history.kept], ages)
        asked = map(histories.tensor, (self._vectors(films), film_means[films], user_bias))
        return self._head(self._head.encode(histories)[:, None], *asked).numpy()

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
