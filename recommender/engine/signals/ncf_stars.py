from dataclasses import dataclass
from typing import Any

from recommender.engine.signals.families.rating_network import RatingNetwork


@dataclass(frozen=True, kw_only=True)
class NcfStars(RatingNetwork):
    """Neural collaborative filtering (He et al., 2017): stars = baseline + p · q + MLP(p, q).

    The viewer's vector p is computed from their history, where the paper looks it up by id.
    """

    label = "Predicted stars (NCF)"

    def head(self) -> Any:
        from recommender.engine.neural.rating_heads import NcfHead

        return NcfHead(self.size)
