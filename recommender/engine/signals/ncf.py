from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from recommender.engine.arrays import Floats, Ints
from recommender.engine.history import History
from recommender.engine.neural.layers import NeuMf, Values
from recommender.engine.signals.base import RISING, side_by_side
from recommender.engine.signals.families.next_item import NextItem

if TYPE_CHECKING:
    from recommender.engine.neural.batches import Batches

INPUTS, POSITIVES = 24, 16  # films drawn from before and after each moment
POOL_GAIN = 3  # A mean of vectors is shorter than they are.


@dataclass(frozen=True, kw_only=True)
class Ncf(NextItem):
    """Neural collaborative filtering (He et al., 2017): logit = p · q + MLP(p, q) + prior.

    The viewer's vector p is computed from their history, where the paper looks it up by id.
    """

    label = "Your taste as a whole (NCF)"
    columns = {"will_like": RISING, "affinity": RISING}
    network = NeuMf
    reference_size = 50

    size: PositiveInt = 48
    reach: PositiveInt = 100  # how far back and ahead training looks in a history
    epochs: PositiveFloat = 1.2
    most_steps: PositiveInt = 2000
    batch: PositiveInt = 128
    rivals: PositiveInt = 128  # negative samples
    decay: NonNegativeFloat = 0.1  # weight decay

    def logits(self, network: NeuMf, batches: "Batches") -> tuple[Values, Values, Floats]:
        def offsets(count: int) -> Ints:
            """Rising from 1, by log-uniform gaps that together span about `reach`."""
            gaps = np.exp(batches.random.uniform(0, np.log(self.reach), count)).astype(np.int64)
            return np.cumsum(1 + gaps // (count // 2))

        data, moments = batches.data, batches.moments(self.batch)
        known, real = batches.around(moments, -offsets(INPUTS))
        ahead, exists = batches.around(moments, offsets(POSITIVES) - 1)
        liked, weights = map(batches.tensor, (data.liked[known], real))
        viewers = batches.drop(_encode(network, batches.vectors(known), liked, weights))
        positives = network.match(viewers, batches.vectors(ahead))
        negatives = network.match(viewers, batches.negatives(self.rivals))
        return positives, negatives, 1.0 * (exists & data.liked[ahead])

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        viewers, level = history.remembered(self, self._read)
        affinity = self._network.match(viewers, self._vectors(films)) - level
        return side_by_side(history, films, affinity + self.arrays["prior"][films], affinity)

    def _read(self, history: History) -> tuple[Floats, Floats]:
        """Each version's vector, and its mean match with popular films."""
        known = self._vectors(history.films), history.liked, history.recency(self.reach)
        viewers = _encode(self._network, *known)
        popular = self._network.match(viewers, self._vectors(self.arrays["reference"]))
        return viewers, popular.mean(axis=1, keepdims=True)


def _encode(neumf: NeuMf, films: Values, liked: Values, weights: Values) -> Values:
    """Viewers × 1 × size: from the mean of the films they liked, and of the others."""
    for_liked = weights * liked
    shares = neumf.library.stack([for_liked, weights - for_liked], 1)
    means = shares @ films / (1 + weights.sum(1))[:, None, None]
    return neumf.viewers(POOL_GAIN * means.reshape(len(means), 1, -1))
