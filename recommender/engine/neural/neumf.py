from typing import TYPE_CHECKING

from recommender.engine.neural.layers import Layers, Values

if TYPE_CHECKING:
    from torch import nn

HIDDEN = 16


class Matcher(Layers):
    """NeuMF: a product of viewer and film vectors, plus a small network over both."""

    @staticmethod
    def trainable(size: int) -> "nn.ModuleDict":
        from torch import nn

        return nn.ModuleDict(
            {
                "taste": nn.Linear(2 * size, size),
                "viewer_side": nn.Linear(size, HIDDEN),
                "film_side": nn.Linear(size, HIDDEN, bias=False),
                "verdict": nn.Linear(HIDDEN, 1),
            }
        )

    def viewers(self, pooled: Values) -> Values:
        """From two means of each viewer's film vectors, end to end."""
        return self.linear("taste", pooled)

    def match(self, viewers: Values, films: Values) -> Values:
        """One number for each pair. All axes but the last are broadcast."""
        hidden = self.linear("viewer_side", viewers) + self.linear("film_side", films)
        product = self.library.einsum("...a,...a->...", viewers, films)
        return product + self.linear("verdict", self.functions.relu(hidden))[..., 0]
