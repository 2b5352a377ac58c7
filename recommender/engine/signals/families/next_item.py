"""What the networks that foresee a viewer's next films have in common."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from recommender.engine.arrays import Arrays, Floats, Ints, best, nest
from recommender.engine.dataset import Dataset
from recommender.engine.neural.layers import Values
from recommender.engine.numerics.compression import compress, rows_of
from recommender.engine.signals.base import Signal

if TYPE_CHECKING:
    from recommender.engine.neural.batches import Batches
    from recommender.engine.neural.embeddings import FilmTable
    from recommender.engine.neural.training import Dropout


@dataclass(frozen=True, kw_only=True)
class NextFilms(Signal):
    """Learns film vectors and a network by a sampled softmax: what to add to a film's log share."""

    network: ClassVar[Any]  # a kind of `Layers`, with `trainable(size)`
    yardstick: ClassVar[int]  # how many of the most popular films its scores are set against

    size: int
    epochs: float
    most_steps: int
    batch: int
    rivals: int
    decay: float
    rate: float = 0.01
    dropout: float = 0.3

    @property
    def ratings_per_step(self) -> int:
        return self.batch

    @abstractmethod
    def logits(
        self, network: Any, table: "FilmTable", batches: "Batches", drop: "Dropout"
    ) -> tuple[Values, Values, Floats]:
        """For a new batch: the wanted films' logits, their rivals', and the weight of each want."""

    def learn(self, data: Dataset) -> Arrays:
        from recommender.engine.neural import training
        from recommender.engine.neural.batches import Batches, sampled_softmax_loss
        from recommender.engine.neural.embeddings import FilmTable

        device = training.training_device()
        table, weights = FilmTable(data, self.size), self.network.trainable(self.size)
        whole = training.assembled([table, weights], self.seed, device)
        network = training.learning(self.network, weights)
        batches = Batches(data, self.seed, device)
        drop = training.Dropout(self.dropout, self.seed, device)

        def loss() -> Values:
            wanted, rivals, worth = self.logits(network, table, batches, drop)
            return sampled_softmax_loss(wanted, rivals, batches.tensor(worth))

        steps = min(self.most_steps, 30 + int(self.epochs * len(data) / self.ratings_per_step))
        curve = training.optimise(whole, loss, steps=steps, rate=self.rate, decay=self.decay)
        return {
            **curve,
            **nest("network", training.to_arrays(weights)),
            **compress({"films": table.vectors()}),
            "prior": batches.prior,
            "yardstick": best(batches.prior, self.yardstick),
        }

    @cached_property
    def _network(self) -> Any:
        return self.network.stored("network", self.arrays)

    def _vectors(self, films: Ints) -> Floats:
        return rows_of(self.arrays, "films", films)
