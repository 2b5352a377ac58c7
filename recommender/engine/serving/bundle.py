"""A bundle is a model as JSON data and named arrays, which is how it is stored."""

from dataclasses import asdict
from typing import Any

from recommender.engine.errors import BadBundle
from recommender.engine.parts import Blend
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.model import Model
from recommender.engine.serving.standards import Releases
from recommender.engine.serving.verdicts import Calibration

# Raise it whenever a signal's arrays, columns or settings change their meaning. An upgraded site
# then retrains.
FORMAT = 5


def to_bundle(model: Model) -> dict[str, Any]:
    ensembles = {"stars": model.stars} | ({"order": model.order} if model.order else {})
    return {
        "format": FORMAT,
        "recipe": model.recipe,
        "metadata": dict(model.metadata.arrays),
        "releases": vars(model.releases),
        "calibration": asdict(model.calibration),
        "ensembles": {
            name: {"blend": asdict(ensemble.blend), "arrays": dict(ensemble.arrays)}
            for name, ensemble in ensembles.items()
        },
    }


def from_bundle(bundle: dict[str, Any]) -> Model:
    if bundle["format"] != FORMAT:
        raise BadBundle(f"The model is in format {bundle['format']}; only {FORMAT} is read.")
    ensembles = {
        name: Ensemble(Blend.from_json(each["blend"]), each["arrays"])
        for name, each in bundle["ensembles"].items()
    }
    metadata = FilmMetadata(bundle["metadata"])
    stars, order = ensembles["stars"], ensembles.get("order")
    releases, calibration = Releases(**bundle["releases"]), Calibration(**bundle["calibration"])
    return Model(bundle["recipe"], metadata, stars, order, releases, calibration)
