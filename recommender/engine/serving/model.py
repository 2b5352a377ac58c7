from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.engine.history import Viewer
from recommender.engine.serving.cold_start import Attributes
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.recommender import Recommender
from recommender.engine.serving.similar import Memory, new_memory


@dataclass(frozen=True)
class Model:
    """A trained recipe. It serves by itself, and never changes."""

    recipe: str
    metadata: FilmMetadata
    stars: Ensemble
    order: Ensemble | None

    def recommender_for(
        self, viewer: Viewer, sketches: Mapping[int, Attributes] | None = None
    ) -> Recommender:
        """`sketches` describes, by id, the viewer's films that are newer than the model."""
        memory = self._likeness_memory
        return Recommender(self.metadata, self.stars, self.order, viewer, sketches or {}, memory)

    @cached_property
    def _likeness_memory(self) -> Memory:
        return new_memory(len(self.metadata))

    def warm_up(self) -> None:
        """Load every part now, so that no viewer's request has to."""
        ids = self.metadata.ids[:2]
        recommender = self.recommender_for(
            Viewer(ids, np.full(len(ids), 5.0), np.full(len(ids), np.nan))
        )
        recommender.explain(recommender.top(2) + recommender.similar(ids, 2))
