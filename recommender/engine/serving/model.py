from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from recommender.engine.data.scale import HIGHEST
from recommender.engine.history import Viewer
from recommender.engine.serving.cold_start import Attributes
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.recommender import Recommender
from recommender.engine.serving.standards import Releases
from recommender.engine.serving.verdicts import Calibration


@dataclass(frozen=True)
class Model:
    """A trained recipe. It serves by itself, and never changes."""

    recipe: str
    metadata: FilmMetadata
    stars: Ensemble
    order: Ensemble | None
    releases: Releases = field(default_factory=Releases)
    calibration: Calibration = field(default_factory=Calibration)

    def recommender_for(
        self, viewer: Viewer, new_films: Mapping[int, Attributes] | None = None
    ) -> Recommender:
        """`new_films` describes, by id, the viewer's films that are newer than the model."""
        parts = self.metadata, self.stars, self.order, self.releases, self.calibration
        return Recommender(*parts, viewer, new_films or {})

    def warm_up(self) -> None:
        """Load every part now, so that no viewer's request has to."""
        ids = self.metadata.ids[:2]
        fan = Viewer(ids, np.full(len(ids), HIGHEST), np.full(len(ids), np.nan))
        recommender = self.recommender_for(fan)
        recommender.explain(recommender.top(2) + recommender.similar(ids, 2))
