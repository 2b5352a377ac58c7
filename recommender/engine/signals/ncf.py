from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.history import History
from recommender.engine.neural.layers import Values
from recommender.engine.neural.neumf import Matcher
from recommender.engine.signals.base import RISING, side_by_side
from recommender.engine.signals.families.next_item import NextFilms

if TYPE_CHECKING:
    from recommender.engine.neural.batches import Batches
    from recommender.engine.neural.embeddings import FilmTable
    from recommender.engine.neural.training import Dropout


@dataclass(frozen=True, kw_only=True)
class Ncf(NextFilms):
    """Neural collaborative filtering (He et al., 2017), trained to tell likes from other films.

    The viewer's vector is computed from their history, where the paper looks it up by id.
    """

    label = "Your taste as a whole (NCF)"
    columns = {"will_like": RISING, "affinity": RISING}
    network = Matcher
    yardstick = 50

    size: int = 48
    reach: int = 100  # how far back and ahead training looks in a history
    epochs: float = 1.2
    most_steps: int = 2000
    batch: int = 128
    rivals: int = 128
    decay: float = 0.1

    def logits(
        self, network: Matcher, table: "FilmTable", batches: "Batches", drop: "Dropout"
    ) -> tuple[Values, Values, Floats]:
        def spread(count: int) -> Ints:
            return np.exp(batches.random.uniform(0, np.log(self.reach), count)).astype(np.int64)

        data, moments = batches.data, batches.moments(self.batch)
        known, real = batches.around(moments, -np.cumsum(1 + spread(24) // 12))
        ahead, exists = batches.around(moments, np.cumsum(1 + spread(16) // 8) - 1)
        films = table(batches.tensor(data.films[known]))
        liked, weights = map(batches.tensor, (data.liked[known], real))
        viewers = drop(_encode(network, films, liked, weights))
        wanted = network.match(viewers, table(batches.tensor(data.films[ahead])))
        rivals = network.match(viewers, table(batches.rivals(self.rivals)))
        return wanted, rivals, 1.0 * (exists & data.liked[ahead])

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        viewers, usual = history.remembered(self, self._read)
        affinity = self._network.match(viewers, self._vectors(films)) - usual
        return side_by_side(history, films, affinity + self.arrays["prior"][films], affinity)

    def _read(self, history: History) -> tuple[Floats, Floats]:
        """Each version's vector, and its mean match with popular films."""
        known = self._vectors(history.films), history.liked, history.recency(self.reach)
        viewers = _encode(self._network, *known)
        popular = self._network.match(viewers, self._vectors(self.arrays["yardstick"]))
        return viewers, popular.mean(axis=1, keepdims=True)


def _encode(matcher: Matcher, films: Values, liked: Values, weights: Values) -> Values:
    """Viewers × 1 × size: from the mean of the films they liked, and of the others."""
    for_liked = weights * liked
    shares = matcher.library.stack([for_liked, weights - for_liked], 1)
    means = shares @ films / (1 + weights.sum(1))[:, None, None]
    return matcher.viewers(3 * means.reshape(len(means), 1, -1))
