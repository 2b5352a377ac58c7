"""A model on disk: a JSON manifest and one .npy file for each array. Nothing is pickled."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from recommender.engine.arrays import nest, unnest
from recommender.engine.errors import BadBundle
from recommender.engine.parts import Blend
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.model import Model

FORMAT = 2  # Raise it whenever a signal's arrays or columns change their meaning.
MANIFEST = "model.json"


def save(model: Model, folder: Path) -> None:
    ensembles = {"stars": model.stars} | ({"order": model.order} if model.order else {})
    arrays = dict(nest("facts", model.metadata.arrays))
    for name, ensemble in ensembles.items():
        arrays.update(nest(name, ensemble.arrays))
    folder.mkdir(parents=True, exist_ok=True)
    # A signal that is in both blends may have learned the same for each, which is then kept once.
    firsts: dict[object, str] = {}
    files = {name: firsts.setdefault(_identity(array), name) for name, array in arrays.items()}
    for name in firsts.values():
        np.save(folder / f"{name}.npy", arrays[name], allow_pickle=False)
    manifest = {
        "format": FORMAT,
        "recipe": model.recipe,
        "blends": {name: asdict(ensemble.blend) for name, ensemble in ensembles.items()},
        "arrays": files,
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1))


def load(folder: Path) -> Model:
    """The arrays are memory-mapped, so processes that load one bundle share its memory."""
    try:
        manifest = json.loads((folder / MANIFEST).read_text())
        if manifest["format"] != FORMAT:
            raise BadBundle(f"The model is in format {manifest['format']}; only {FORMAT} is read.")
        files = {
            file: np.asarray(np.load(folder / f"{file}.npy", mmap_mode="r"))
            for file in set(manifest["arrays"].values())
        }
        arrays = {name: files[file] for name, file in manifest["arrays"].items()}
        ensembles = {
            name: Ensemble(Blend.from_json(blend), unnest(name, arrays))
            for name, blend in manifest["blends"].items()
        }
        metadata = FilmMetadata(unnest("facts", arrays))
        return Model(manifest["recipe"], metadata, ensembles["stars"], ensembles.get("order"))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, EOFError) as error:
        raise BadBundle(f"The model's files are damaged: {error}") from error


def _identity(array: np.ndarray) -> object:
    return array.dtype, array.shape, hashlib.sha256(np.ascontiguousarray(array).data).digest()
