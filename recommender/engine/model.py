from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.engine.ensemble import Ensemble
from recommender.engine.facts import Facts
from recommender.engine.history import Viewer
from recommender.engine.serving.advice import Advice
from recommender.engine.serving.likeness import Memory, new_memory
from recommender.engine.serving.stand_ins import Sketch


@dataclass(frozen=True)
class Model:
    """A trained recipe. It serves by itself, and never changes."""

    recipe: str
    facts: Facts
    stars: Ensemble
    order: Ensemble | None

    def advise(self, viewer: Viewer, sketches: Mapping[int, Sketch] | None = None) -> Advice:
        """`sketches` describes, by id, the viewer's films that are newer than the model."""
        memory = self._likeness_memory
        return Advice(self.facts, self.stars, self.order, viewer, sketches or {}, memory)

    @cached_property
    def _likeness_memory(self) -> Memory:
        return new_memory(len(self.facts))

    def warm_up(self) -> None:
        """Load every part now, so that no viewer's request has to."""
        ids = self.facts.ids[:2]
        advice = self.advise(Viewer(ids, np.full(len(ids), 5.0), np.full(len(ids), np.nan)))
        advice.explain(advice.top(2) + advice.similar(ids, 2))
