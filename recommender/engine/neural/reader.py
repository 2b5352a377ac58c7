from typing import TYPE_CHECKING

from recommender.engine.neural.layers import Layers, Values

if TYPE_CHECKING:
    from torch import nn


class Reader(Layers):
    """Reads films with their stars, and after each says what will be watched and liked next."""

    @staticmethod
    def trainable(size: int) -> "nn.ModuleDict":
        from torch import nn

        return nn.ModuleDict(
            {
                "verdict": nn.Linear(2 * size + 1, size),
                "gru": nn.GRUCell(size, size),
                "heads": nn.Linear(2 * size, 2 * size),
            }
        )

    def steps(self, films: Values, stars: Values) -> Values:
        """Each film's vector, coloured by its stars."""
        warmth = (stars[..., None] - 3.5) / 1.5
        described = self.library.concatenate([films, films * warmth, warmth], -1)
        return films + self.linear("verdict", described)

    def states(self, steps: Values, after: Values) -> Values:
        """The memory and the mean step, at the places that `after` picks from steps × sequences."""
        counts = self.library.ones_like(steps[..., :1]).cumsum(0)
        means = steps.cumsum(0)[after] / counts[after]
        return self.library.concatenate([self.gru("gru", steps)[after], means], -1)

    def wishes(self, states: Values) -> Values:
        """Two vectors for each state: what will be liked, and what will be watched."""
        return self.linear("heads", states).reshape(*states.shape[:-1], 2, -1)
