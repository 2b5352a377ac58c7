"""What the networks for next-item prediction have in common."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from recommender.engine.arrays import Arrays, Floats, Ints, best, nest
from recommender.engine.dataset import Dataset
from recommender.engine.neural.layers import Values
from recommender.engine.numerics.compression import compress, rows_of
from recommender.engine.parts import DropoutRate
from recommender.engine.signals.base import Signal

if TYPE_CHECKING:
    from recommender.engine.neural.batches import Batches


@dataclass(frozen=True, kw_only=True)
class NextItem(Signal):
    """Learns film vectors and a network by a sampled softmax: what to add to a film's log share."""

    network: ClassVar[Any]  # a kind of `Layers`
    reference_size: ClassVar[int]  # how many of the most popular films its scores are set against

    size: PositiveInt  # of an embedding
    epochs: PositiveFloat
    most_steps: PositiveInt
    batch: PositiveInt
    rivals: PositiveInt  # negative samples
    decay: NonNegativeFloat  # weight decay
    rate: PositiveFloat = 0.01  # learning rate
    dropout: DropoutRate = 0.3

    @property
    def ratings_per_step(self) -> int:
        return self.batch

    @abstractmethod
    def logits(self, network: Any, batches: "Batches") -> tuple[Values, Values, Floats]:
        """For a new batch: the positives' logits, the negatives', and each positive's weight."""

    def learn(self, data: Dataset) -> Arrays:
        from recommender.engine.neural import training
        from recommender.engine.neural.batches import Batches, sampled_softmax_loss
        from recommender.engine.neural.embeddings import FilmTable

        device = training.training_device()
        table = FilmTable(data, self.size)
        network, weights = training.trainable(self.network, self.size)
        whole = training.assembled([table, weights], self.seed, device)
        batches = Batches(data, table, self.dropout, self.seed)

        def loss() -> Values:
            positives, negatives, counted = self.logits(network, batches)
            return sampled_softmax_loss(positives, negatives, batches.tensor(counted))

        steps = int(self.epochs * len(data) / self.ratings_per_step)
        steps = min(self.most_steps, training.FEWEST_STEPS + steps)
        curve = training.optimise(whole, loss, steps=steps, rate=self.rate, decay=self.decay)
        return {
            **curve,
            **nest("network", training.to_arrays(weights)),
            **compress({"films": table.vectors()}),
            "prior": batches.prior,
            "reference": best(batches.prior, self.reference_size),
        }

    @cached_property
    def _network(self) -> Any:
        return self.network.stored("network", self.arrays)

    def _vectors(self, films: Ints) -> Floats:
        return rows_of(self.arrays, "films", films)
