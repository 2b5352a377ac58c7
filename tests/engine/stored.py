from jobs import array_store
from recommender.engine.serving.bundle import from_bundle, to_bundle


def saved_and_loaded(model, path):
    with path.open("w+b") as file:
        array_store.write(file, to_bundle(model))
        return from_bundle(array_store.read(file))
