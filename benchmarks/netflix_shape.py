"""Times ALS on 51M synthetic ratings in the Netflix Prize's shape, 480,000 × 17,770.

    python -m benchmarks.netflix_shape [--size 0.1]

The peak memory is the whole process's, the making of the ratings included.
"""

import argparse

import numpy as np

from benchmarks import synthetic
from benchmarks.timing import peak_gigabytes, timed
from recommender.engine.data.films import Films
from recommender.engine.dataset import Dataset
from recommender.engine.numerics.metrics import rmse
from recommender.engine.signals.als import Als

RATINGS, VIEWERS, FILMS = 51_000_000, 480_000, 17_770
NEWCOMERS = 2000


def made_up(world: synthetic.World, viewers: int, seed: int) -> Dataset:
    """Built directly, since the ratings come grouped by viewer and ALS ignores their times."""
    tables = synthetic.ratings(
        world, viewers, viewers * RATINGS // VIEWERS, np.random.default_rng(seed)
    )
    kinds = {"userId": np.int32, "movieId": np.int32, "rating": np.float32}
    parts = [[t[name].to_numpy().astype(kind) for name, kind in kinds.items()] for t in tables]
    who, films, stars = map(np.concatenate, zip(*parts, strict=True))
    del parts
    who -= 1
    films -= 1
    blank = [""] * FILMS
    catalogue = Films(np.arange(FILMS), blank, world.years.astype(np.float32), *[blank] * 5)
    times, sequence = np.broadcast_to(np.nan, len(who)), np.arange(len(who), dtype=np.int32)
    return Dataset(catalogue, who, films, stars, times, sequence, np.ones(viewers, bool))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=float, default=1, help="scales the number of viewers")
    size = parser.parse_args().size
    if size < 0.01:
        parser.error("--size must be at least 0.01")

    world = synthetic.World.of(FILMS, np.random.default_rng(0))
    data, others = made_up(world, round(VIEWERS * size), 1), made_up(world, NEWCOMERS, 2)
    Als(sweeps=1).learn(others)  # Compiles it.
    seconds, arrays = timed(Als().learn, data)
    als, asked = Als(arrays=arrays), np.random.default_rng(3).random(len(others)) < 0.2
    known, hidden = others.where(~asked), others.where(asked)
    predicted = [
        als.score(known.history(viewer), hidden.history(viewer).films)[0, :, 0]
        for viewer in np.unique(hidden.viewers)
    ]
    print(f"{len(data):,} synthetic ratings, {als.rank} factors, {als.sweeps} sweeps")
    print(f"{seconds:.0f} s, peaking at {peak_gigabytes():.1f} GB")
    print(
        f"RMSE for new viewers: {rmse(np.concatenate(predicted), hidden.stars):.3f},",
        f"against {rmse(data.damped_means[hidden.films], hidden.stars):.3f} for films' means",
    )


if __name__ == "__main__":
    main()
