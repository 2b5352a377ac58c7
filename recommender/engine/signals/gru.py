from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.history import History
from recommender.engine.neural.layers import Values
from recommender.engine.neural.reader import Reader
from recommender.engine.numerics.compression import dots_with_rows
from recommender.engine.signals.base import RISING
from recommender.engine.signals.families.next_item import NextFilms

if TYPE_CHECKING:
    from recommender.engine.neural.batches import Batches
    from recommender.engine.neural.embeddings import FilmTable
    from recommender.engine.neural.training import Dropout

STRIDE = 4  # Neighbouring steps have nearly the same future, so only some are trained on.


@dataclass(frozen=True, kw_only=True)
class Gru(NextFilms):
    """A recurrent network over the latest films, trained to foresee the next several."""

    label = "Your recent run of films (RNN)"
    columns = {"will_like": RISING, "will_watch": RISING}
    network = Reader
    yardstick = 1000

    size: int = 64
    length: int = 24
    horizon: int = 12
    epochs: float = 7
    most_steps: int = 2500
    batch: int = 64
    rivals: int = 256
    decay: float = 0.5

    @property
    def ratings_per_step(self) -> int:
        return self.batch * self.length

    def logits(
        self, network: Reader, table: "FilmTable", batches: "Batches", drop: "Dropout"
    ) -> tuple[Values, Values, Floats]:
        data, moments = batches.data, batches.moments(self.batch)
        firsts = np.maximum(moments - self.length // 2, data.starts[data.viewers[moments]])
        read, real = batches.around(firsts, np.arange(self.length))
        asked = slice(int(batches.random.integers(STRIDE)), None, STRIDE)
        ahead, exists = batches.around(read[:, asked], 1 + np.arange(self.horizon))
        watched = exists * real[:, asked, None] * 0.9 ** np.arange(self.horizon)
        films = table(batches.tensor(data.films[read]))
        steps = network.steps(drop(films), batches.tensor(data.stars[read]))
        wishes = network.wishes(drop(network.states(steps.swapaxes(0, 1), asked).swapaxes(0, 1)))
        wanted = wishes @ table(batches.tensor(data.films[ahead])).mT
        rivals = wishes @ table(batches.rivals(self.rivals)).T
        return wanted, rivals, np.stack([(watched > 0) * data.liked[ahead], watched], axis=2)

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        wishes, totals = history.remembered(self, self._read)
        logits = wishes.reshape(-1, self.size) @ self._vectors(films).T
        logits += self.arrays["prior"][films]
        return (logits.reshape(history.versions, 2, -1) - totals).swapaxes(1, 2)

    def sweep(self, history: History, column: str, catalogue_size: int) -> Floats:
        wishes, _ = history.remembered(self, self._read)
        wish = wishes[:, [*self.columns].index(column)]
        return dots_with_rows(self.arrays, "films", wish) + self.arrays["prior"]

    @cached_property
    def _popular(self) -> tuple[Floats, Floats]:
        films = self.arrays["yardstick"]
        return self._vectors(films).T.copy(), np.exp(self.arrays["prior"][films])

    def _read(self, history: History) -> tuple[Floats, Floats]:
        """Versions × heads × size, and the logarithm of each head's odds over popular films."""
        positions, lengths, runs = history.latest_runs(self.length)
        wishes = np.zeros((len(lengths), 2, self.size), np.float32)
        if lengths.any():
            # Runs overlap, so each film's step is worked out once.
            read, slots = np.unique(positions.T, return_inverse=True)
            steps = self._network.steps(self._vectors(history.films[read]), history.stars[read])
            states = self._network.states(steps[slots], (lengths - 1, np.arange(len(lengths))))
            wishes = self._network.wishes(states) * (lengths > 0)[:, None, None]
        vectors, shares = self._popular
        totals = np.log(np.exp(wishes.reshape(-1, self.size) @ vectors) @ shares)
        return wishes[runs], totals.reshape(-1, 2, 1)[runs]
