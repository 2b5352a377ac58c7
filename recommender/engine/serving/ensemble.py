from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Arrays, Floats, Ints, ratio, unnest
from recommender.engine.combiners.base import Combiner
from recommender.engine.history import History
from recommender.engine.parts import Blend
from recommender.engine.serving.candidates import Scouting, Sweep
from recommender.engine.signals.base import Signal

PLAIN_SHORTLIST = 240


@dataclass(frozen=True)
class Ensemble:
    """A blend with its fitted arrays, each named after its signal or "combiner"."""

    blend: Blend
    arrays: Arrays
    _for_everyone: dict[str, Sweep] = field(default_factory=dict, init=False, compare=False)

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
        ends = np.cumsum([len(signal.columns) for signal in self.signals.values()]).tolist()
        return {
            name: slice(end - len(signal.columns), end)
            for (name, signal), end in zip(self.signals.items(), ends, strict=True)
        }

    @cached_property
    def _boosts(self) -> Floats:
        return np.array([self.blend.boosts.get(name, 0) for name in self.columns], np.float32)

    def features(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        """Versions of the history × films × columns."""
        scores = [signal.score(history, films, when) for signal in self.signals.values()]
        features = np.empty((history.versions, len(films), len(self.columns)), np.float32)
        return np.concatenate(scores, axis=2, out=features)

    def combine(self, features: Floats) -> Floats:
        rows = features.reshape(-1, features.shape[-1])
        boost = (rows - self.combiner.arrays["centre"]) @ self._boosts
        return (self.combiner.predict(rows) + boost).reshape(features.shape[:-1])

    def contributions(self, features: Floats) -> Floats:
        boosts = (features - self.combiner.arrays["centre"]) * self._boosts
        return self.combiner.contributions(features) + boosts

    def scout(self, history: History, catalogue_size: int) -> Scouting:
        if not self.blend.retrievers:
            scores = self.combine(self.features(history, np.arange(catalogue_size)))
            return Scouting([Sweep.of(scores)], [PLAIN_SHORTLIST])
        sweeps = [self._sweep(scout, history, catalogue_size) for scout in self.blend.retrievers]
        return Scouting(sweeps, list(self.blend.retrievers.values()))

    def _sweep(self, scout: str, history: History, catalogue_size: int) -> Sweep:
        name, column = scout.split(".")
        signal = self.signals[name]
        if signal.personal:
            return Sweep.of(signal.sweep(history, column, catalogue_size))
        if scout not in self._for_everyone:
            scores = signal.sweep(History.empty(), column, catalogue_size)
            self._for_everyone[scout] = Sweep.of(scores.copy())
        return self._for_everyone[scout]

    def evidence(self, history: History, films: Ints) -> Floats:
        """The viewer's films × those asked about: the signals' links, each on a common scale."""
        total = np.zeros((len(history), len(films)), np.float32)
        for signal in self.signals.values():
            if (links := signal.evidence(history, films)) is not None:
                total += ratio(links, np.abs(links).max(initial=0))
        return total
