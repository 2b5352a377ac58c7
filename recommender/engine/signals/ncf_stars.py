from dataclasses import dataclass

from torch import Tensor, nn

from recommender.engine.neural import training
from recommender.engine.neural.neumf import Matcher
from recommender.engine.neural.rating_heads import Reading
from recommender.engine.signals.families.rating_network import StarsNetwork


class Head(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.weights = Matcher.trainable(size)
        self.matcher = training.learning(Matcher, self.weights)

    def encode(self, reading: Reading) -> Tensor:
        return self.matcher.viewers(reading.pooled()[:, 0])

    def forward(self, viewers: Tensor, films: Tensor, usual: Tensor, leniency: Tensor) -> Tensor:
        return (usual + leniency + self.matcher.match(viewers, films))[..., None]


@dataclass(frozen=True, kw_only=True)
class NcfStars(StarsNetwork):
    """Neural collaborative filtering (He et al., 2017), trained on stars.

    stars = baseline + viewer · film + a small network over both. The viewer's vector is
    computed from their history, where the paper looks it up by id.
    """

    label = "Predicted stars (NCF)"

    def head(self) -> Head:
        return Head(self.size)
