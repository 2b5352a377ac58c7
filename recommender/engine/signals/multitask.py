from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from pydantic import PositiveInt

from recommender.engine.data.scale import LIKED
from recommender.engine.dataset import Dataset
from recommender.engine.neural.layers import Values
from recommender.engine.parts import Share
from recommender.engine.signals.base import RISING
from recommender.engine.signals.families.rating_network import RatingNetwork

Input = Literal["viewer", "age", "film", "genres", "tags", "directors"]


@dataclass(frozen=True, kw_only=True)
class Multitask(RatingNetwork):
    """A shared-bottom multi-task network: loss = w × like's cross-entropy + (1 − w) × stars' MSE.

    Viewer, film, genre and tag embeddings feed one layer, with two heads on it.
    """

    label = "Likes and stars together"
    columns = {"stars": RISING, "like": RISING}

    inputs: Sequence[Input] = get_args(Input)
    size: PositiveInt = 16
    hidden: PositiveInt = 48  # units
    like_share: Share = 0.8  # w

    def film_table(self, data: Dataset) -> Any:
        from recommender.engine.neural.embeddings import LabelTable

        return LabelTable(data, self.size, self.inputs)

    def head(self) -> Any:
        from recommender.engine.neural.rating_heads import MultitaskHead

        return MultitaskHead(self.size, self.hidden, self.inputs)

    def loss(self, outputs: Values, stars: Values) -> Values:
        from torch.nn.functional import binary_cross_entropy_with_logits

        like = binary_cross_entropy_with_logits(outputs[:, 1], (stars >= LIKED).float())
        return self.like_share * like + (1 - self.like_share) * super().loss(outputs, stars)
