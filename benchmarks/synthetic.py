"""Writes a synthetic data set of ml-32m's size and shape, in MovieLens's layout.

    python -m benchmarks.synthetic FOLDER [--size 0.1] [--seed N]

Every film, person and rating is made up, so it measures speed and says nothing about quality.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from numpy.random import Generator

from catalog.text.genres import GENRES
from recommender.engine.arrays import Floats, Ints

RATINGS, VIEWERS, FILMS = 32_000_000, 200_000, 87_000
FEWEST_RATINGS = 20
TASTES, TRAITS = len(GENRES), 12
ERAS = range(1996, 2024, 3)
SITTING = 15  # ratings, on average
WORDS, PEOPLE, TAGS = 40_000, 150_000, 3_000
DAY, YEAR = 86_400, 31_557_600
SYLLABLES = ["".join(parts) for parts in product("bdfghklmnprstvz", "aeiou", ["", "", "n", "r"])]


@dataclass(frozen=True)
class World:
    """What is planted. A taste is a direction among the traits, and has a genre of its own."""

    tastes: Floats
    traits: Floats
    quality: Floats
    fame: Floats
    years: Ints

    @classmethod
    def of(cls, films: int, random: Generator) -> "World":
        tastes = random.normal(0, TRAITS**-0.5, (TASTES, TRAITS))
        traits = tastes[random.integers(TASTES, size=films)]
        traits += random.normal(0, 0.2, traits.shape)
        ranks = random.permutation(films)
        quality = random.normal(3.6 - 0.5 * (ranks / films) ** 0.3, 0.4)
        years = (ERAS[-1] - random.gamma(1.3, 17, films)).clip(min=1902).round().astype(int)
        return cls(tastes, traits, quality, (ranks + 700.0) ** -2.5, years)


def ratings(world: World, viewers: int, total: int, random: Generator) -> Iterator[pa.Table]:
    """About `total` ratings: one table for the viewers of each taste and era."""
    appetites = random.lognormal(0, 1.25, viewers)
    wanted = FEWEST_RATINGS + appetites * (total - FEWEST_RATINGS * viewers) / appetites.sum()
    groups = np.array_split(np.arange(viewers), TASTES * len(ERAS))
    for (taste, era), group in zip(product(world.tastes, ERAS), groups, strict=True):
        chances = world.fame * np.exp(1.5 * world.traits @ taste) * (world.years <= era)
        who, films = _watched(wanted[group], chances / chances.sum(), random)
        own_tastes = taste + random.normal(0, 0.3, (len(group), TRAITS))
        user_bias = random.normal(-0.15, 0.4, len(group))
        fit = np.einsum("ij,ij->i", own_tastes[who], world.traits[films])
        stars = random.normal(world.quality[films] + user_bias[who] + 0.7 * fit, 0.7)
        yield pa.table(
            {
                "userId": group[who] + 1,
                "movieId": films + 1,
                "rating": (2 * stars).round().clip(1, 10) / 2,
                "timestamp": _in_sittings(who, wanted[group], era, random),
            }
        )


def _watched(wanted: Floats, chances: Floats, random: Generator) -> tuple[Ints, Ints]:
    """Distinct pairs of viewer and film. Each viewer draws enough to make up for repeats."""
    tries = np.geomspace(1, 10 * len(chances), 40)
    distinct = [-np.expm1(-each * chances).sum() for each in tries]
    draws = np.exp(np.interp(np.log(wanted), np.log(distinct), np.log(tries))).round().astype(int)
    who = np.repeat(np.arange(len(wanted)), draws)
    films = random.permutation(
        np.repeat(np.arange(len(chances)), random.multinomial(len(who), chances))
    )
    pairs = np.sort(who * len(chances) + films)
    return np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(chances))


def _in_sittings(who: Ints, wanted: Floats, era: int, random: Generator) -> Ints:
    """Each viewer rates for a quarter of an hour at a time, over a year or so."""
    began = (era - 1970 + random.uniform(0, ERAS.step, len(wanted))) * YEAR
    sittings = np.ceil(wanted / SITTING)
    days = (random.random(len(who)) * sittings[who]).astype(int) * 365 // sittings[who]
    return (began[who] + days * DAY + random.uniform(0, 900, len(who))).astype(np.int64)


def films(world: World, random: Generator) -> pd.DataFrame:
    count = len(world.years)
    fit = world.traits @ world.tastes.T
    kinds = np.argsort(-fit, axis=1)[:, :3]

    def coined(size: int) -> list[str]:
        parts, lengths = random.choice(SYLLABLES, (size, 3)), random.integers(2, 4, size)
        return ["".join(row[:n]) for row, n in zip(parts.tolist(), lengths, strict=True)]

    def drawn(stock: list[str], fewest: int, most: int, joiner: str, skew: int = 3) -> list[str]:
        """A few of the stock are common, and half of a film's draws lean to its taste."""
        places = (len(stock) * random.random((count, most)) ** skew).astype(int)
        places[:, ::2] += kinds[:, :1] * (len(stock) // TASTES)
        rows = np.array(stock, object)[places % len(stock)].tolist()
        lengths = random.integers(fewest, most + 1, count)
        return [joiner.join(row[:n]) for row, n in zip(rows, lengths, strict=True)]

    words = coined(WORDS)
    people = [f"{a} {b}".title() for a, b in zip(coined(PEOPLE), coined(PEOPLE), strict=True)]
    articles = random.choice(["The ", ""], count, p=[0.2, 0.8])
    names = zip(articles, drawn(words, 1, 4, " ", skew=2), world.years, strict=True)
    genres = zip(np.array(GENRES)[kinds].tolist(), random.integers(1, 4, count), strict=True)
    return pd.DataFrame(
        {
            "movieId": np.arange(count) + 1,
            "title": [f"{article}{name.title()} ({year})" for article, name, year in names],
            "genres": ["|".join(row[:n]) for row, n in genres],
            "overview": [f"{text.capitalize()}." for text in drawn(words, 30, 90, " ", skew=5)],
            "director": drawn(people[: PEOPLE // 5], 1, 1, "|", skew=2),
            "cast": drawn(people, 3, 8, "|", skew=2),
            "tags": drawn(words[:TAGS], 0, 12, "|"),
            "runtime": random.normal(100, 20, count).clip(min=5).astype(int),
        }
    )


def write(folder: Path, size: float, seed: int) -> None:
    random = np.random.default_rng(seed)
    world, viewers = World.of(round(FILMS * size), random), round(VIEWERS * size)
    folder.mkdir(parents=True)
    (folder / "README.txt").write_text("Synthetic: every film, person and rating is made up.\n")
    films(world, random).to_csv(folder / "movies.csv", index=False)
    table = pa.concat_tables(ratings(world, viewers, round(RATINGS * size), random))
    pyarrow.csv.write_csv(table, folder / "ratings.csv")
    print(f"{len(table):,} synthetic ratings, {viewers:,} viewers, {len(world.years):,} films")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("--size", type=float, default=1, help="as a multiple of ml-32m's")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.size < 0.01:
        parser.error("--size must be at least 0.01")
    if options.folder.exists():
        parser.error(f"{options.folder} already exists")
    write(options.folder, options.size, options.seed)
