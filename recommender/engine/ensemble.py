from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Arrays, Floats, Ints, ratio, unnest
from recommender.engine.combiners.base import Combiner
from recommender.engine.history import History
from recommender.engine.parts import Blend
from recommender.engine.scouting import Scouting
from recommender.engine.signals.base import Signal

PLAIN_SHORTLIST = 240


@dataclass(frozen=True)
class Ensemble:
    """A blend with its fitted arrays, each named after its signal or "combiner"."""

    blend: Blend
    arrays: Arrays

    @cached_property
    def signals(self) -> dict[str, Signal]:
        return {
            part.name: part.build("signals", unnest(part.name, self.arrays))
            for part in self.blend.signals
        }

    @cached_property
    def combiner(self) -> Combiner:
        return self.blend.combiner.build("combiners", unnest("combiner", self.arrays))

    @cached_property
    def columns(self) -> dict[str, int]:
        """Each "signal.column" with its direction, in the order of `features`."""
        return {
            f"{name}.{column}": direction
            for name, signal in self.signals.items()
            for column, direction in signal.columns.items()
        }

    @cached_property
    def spans(self) -> dict[str, slice]:
        """Where each signal's columns lie in `features`."""
        ends = np.cumsum([len(signal.columns) for signal in self.signals.values()])
        return {
            name: slice(end - len(signal.columns), end)
            for (name, signal), end in zip(self.signals.items(), ends, strict=True)
        }

    @cached_property
    def _leanings(self) -> Floats:
        return np.array([self.blend.leanings.get(name, 0) for name in self.columns], np.float32)

    def features(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        """Versions of the history × films × columns."""
        scores = [signal.score(history, films, when) for signal in self.signals.values()]
        return np.concatenate(scores, axis=2, dtype=np.float32)

    def combine(self, features: Floats) -> Floats:
        rows = features.reshape(-1, features.shape[-1])
        scores = self.combiner.predict(rows) + self._leaned(rows).sum(axis=1)
        return scores.reshape(features.shape[:-1])

    def contributions(self, features: Floats) -> Floats:
        return self.combiner.contributions(features) + self._leaned(features)

    def _leaned(self, rows: Floats) -> Floats:
        return (rows - self.combiner.arrays["centre"]) * self._leanings

    def scout(self, history: History, catalogue_size: int) -> Scouting:
        if not self.blend.scouts:
            scores = self.combine(self.features(history, np.arange(catalogue_size)))
            return Scouting([scores], [PLAIN_SHORTLIST])
        names = (scout.split(".") for scout in self.blend.scouts)
        views = [self.signals[name].sweep(history, own, catalogue_size) for name, own in names]
        return Scouting(views, list(self.blend.scouts.values()))

    def evidence(self, history: History, films: Ints) -> Floats:
        """The viewer's films × those asked about: the signals' links, each on a common scale."""
        total = np.zeros((len(history), len(films)), np.float32)
        for signal in self.signals.values():
            if (links := signal.evidence(history, films)) is not None:
                total += ratio(links, np.abs(links).max(initial=0))
        return total
