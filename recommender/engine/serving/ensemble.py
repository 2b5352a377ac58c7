from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Arrays, Floats, Ints, ratio, unnest
from recommender.engine.combiners.base import Combiner
from recommender.engine.history import History
from recommender.engine.parts import Blend
from recommender.engine.serving.candidates import Retrieval, top_films
from recommender.engine.signals.base import Signal

PLAIN_QUOTA = 240  # candidates, where a blend has no retrievers and so scores every film
Found = tuple[Floats, list[Ints]]  # one retriever's scores, and its top films for each version


@dataclass(frozen=True)
class Ensemble:
    """A blend with its fitted arrays, each named after its signal or "combiner"."""

    blend: Blend
    arrays: Arrays
    _impersonal: dict[str, Found] = field(default_factory=dict, init=False, compare=False)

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

    def retrieve(self, history: History, catalogue_size: int) -> Retrieval:
        if not (quotas := self.blend.retrievers):
            scores = self.combine(self.features(history, np.arange(catalogue_size)))
            return Retrieval([[*map(top_films, scores)]], [PLAIN_QUOTA], scores)
        found = [self._retrieve(retriever, history, catalogue_size) for retriever in quotas]
        return Retrieval([tops for _, tops in found], list(quotas.values()), found[0][0])

    def _retrieve(self, retriever: str, history: History, catalogue_size: int) -> Found:
        name, column = retriever.split(".")
        signal = self.signals[name]
        if signal.personal:
            scores = signal.score_all(history, column, catalogue_size)
            return scores, [*map(top_films, scores)]
        if retriever not in self._impersonal:
            # A copy, so that the signal's other columns are not kept with it.
            scores = signal.score_all(History.empty(), column, catalogue_size).copy()
            self._impersonal[retriever] = scores, [*map(top_films, scores)]
        return self._impersonal[retriever]

    def evidence(self, history: History, films: Ints) -> Floats:
        """The viewer's films × those asked about: the signals' links, each on a common scale."""
        total = np.zeros((len(history), len(films)), np.float32)
        for signal in self.signals.values():
            if (links := signal.evidence(history, films)) is not None:
                total += ratio(links, np.abs(links).max(initial=0))
        return total
