from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from recommender.engine.arrays import Floats, Ints
from recommender.engine.data.scale import HIGHEST, NO_VERDICT
from recommender.engine.history import History
from recommender.engine.neural.layers import Layers, Values
from recommender.engine.numerics.compression import dots_with_rows
from recommender.engine.signals.base import RISING
from recommender.engine.signals.families.next_item import NextItem

if TYPE_CHECKING:
    from recommender.engine.neural.batches import Batches

STRIDE = 4  # Neighbouring steps have nearly the same future, so only some are trained on.
DISCOUNT = 0.9  # of a positive's weight, for each film further ahead


class GruEncoder(Layers):
    """Reads films with their stars, and after each says what will be watched and liked next."""

    @staticmethod
    def layers(nn: Any, size: int) -> dict[str, Any]:
        return {
            "input": nn.Linear(2 * size + 1, size),
            "gru": nn.GRUCell(size, size),
            "heads": nn.Linear(2 * size, 2 * size),
        }

    def steps(self, films: Values, stars: Values) -> Values:
        """Each film's vector, coloured by its stars."""
        centred = (stars[..., None] - NO_VERDICT) / (HIGHEST - NO_VERDICT)
        described = self.library.concatenate([films, films * centred, centred], -1)
        return films + self.linear("input", described)

    def states(self, steps: Values, after: Values) -> Values:
        """The GRU's state and the mean step, where `after` picks from steps × sequences."""
        counts = self.library.ones_like(steps[..., :1]).cumsum(0)
        means = steps.cumsum(0)[after] / counts[after]
        return self.library.concatenate([self.gru("gru", steps)[after], means], -1)

    def queries(self, states: Values) -> Values:
        """Two query vectors for each state: what will be liked, and what will be watched."""
        return self.linear("heads", states).reshape(*states.shape[:-1], 2, -1)


@dataclass(frozen=True, kw_only=True)
class Gru(NextItem):
    """A GRU for next-item prediction, as in GRU4Rec: logit = query(latest films) · film + prior."""

    label = "Your recent run of films (RNN)"
    columns = {"will_like": RISING, "will_watch": RISING}
    network = GruEncoder
    reference_size = 1000

    size: PositiveInt = 64
    length: PositiveInt = 24  # films read
    horizon: PositiveInt = 12  # films ahead that are positives
    epochs: PositiveFloat = 7
    most_steps: PositiveInt = 2500
    batch: PositiveInt = 64
    rivals: PositiveInt = 256  # negative samples
    decay: NonNegativeFloat = 0.5  # weight decay

    @property
    def ratings_per_step(self) -> int:
        return self.batch * self.length

    def logits(self, network: GruEncoder, batches: "Batches") -> tuple[Values, Values, Floats]:
        data, drop, moments = batches.data, batches.drop, batches.moments(self.batch)
        firsts = np.maximum(moments - self.length // 2, data.starts[data.viewers[moments]])
        read, real = batches.around(firsts, np.arange(self.length))
        asked = slice(int(batches.random.integers(STRIDE)), None, STRIDE)
        ahead, exists = batches.around(read[:, asked], 1 + np.arange(self.horizon))
        watched = exists * real[:, asked, None] * DISCOUNT ** np.arange(self.horizon)
        steps = network.steps(drop(batches.vectors(read)), batches.tensor(data.stars[read]))
        queries = network.queries(drop(network.states(steps.swapaxes(0, 1), asked).swapaxes(0, 1)))
        positives = queries @ batches.vectors(ahead).mT
        negatives = queries @ batches.negatives(self.rivals).T
        return positives, negatives, np.stack([(watched > 0) * data.liked[ahead], watched], axis=2)

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        queries, totals = history.remembered(self, self._read)
        logits = queries.reshape(-1, self.size) @ self._vectors(films).T
        logits += self.arrays["prior"][films]
        return (logits.reshape(history.versions, 2, -1) - totals).swapaxes(1, 2)

    def score_all(self, history: History, column: str, catalogue_size: int) -> Floats:
        queries, _ = history.remembered(self, self._read)
        query = queries[:, [*self.columns].index(column)]
        return dots_with_rows(self.arrays, "films", query) + self.arrays["prior"]

    @cached_property
    def _popular(self) -> tuple[Floats, Floats]:
        films = self.arrays["reference"]
        return self._vectors(films).T.copy(), np.exp(self.arrays["prior"][films])

    def _read(self, history: History) -> tuple[Floats, Floats]:
        """Versions × heads × size, and the logarithm of each head's odds over popular films."""
        positions, lengths, runs = history.latest_runs(self.length)
        queries = np.zeros((len(lengths), 2, self.size), np.float32)
        if lengths.any():
            # Runs overlap, so each film's step is worked out once.
            read, slots = np.unique(positions.T, return_inverse=True)
            steps = self._network.steps(self._vectors(history.films[read]), history.stars[read])
            states = self._network.states(steps[slots], (lengths - 1, np.arange(len(lengths))))
            queries = self._network.queries(states) * (lengths > 0)[:, None, None]
        vectors, shares = self._popular
        totals = np.log(np.exp(queries.reshape(-1, self.size) @ vectors) @ shares)
        return queries[runs], totals.reshape(-1, 2, 1)[runs]
