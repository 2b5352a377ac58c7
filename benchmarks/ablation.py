"""Measures what each signal adds to the default recipe's order.

    python -m benchmarks.ablation FOLDER...

The signals are fitted once; the combiner is fitted again without each, and orders the same
candidates for hidden viewers.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from recommender.engine.recipes import DEFAULT, RECIPES
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.training import pipeline, plan, queries, stacking
from recommender.lab.sources import from_files


def ablate(folder: Path) -> dict[str, float]:
    """NDCG@10 without each signal, and under "" with them all."""
    data = from_files(folder).data
    recipe = plan.suited(RECIPES[DEFAULT], data)
    blend = recipe.order
    assert blend
    steps = [step for step in plan.steps(recipe, len(data)) if step.question == "order"]
    steps = [step for step in steps if step.split]
    with pipeline.fitting_pool(steps) as pool:
        fitted = list(pool.map(lambda step: step.run(data), steps))
    examples, test = stacking.ranking_examples(
        blend, data, pipeline.by_split(steps, fitted, "order")
    )
    gains = {}
    for name in ["", *(part.name for part in blend.signals)]:
        kept = [not column.startswith(f"{name}.") for column in Ensemble(blend, {}).columns]
        fewer = [replace(each, features=each.features[:, kept]) for each in examples]
        trial = stacking.combined(blend.without(name), {}, fewer)
        gains[name] = queries.ndcg(test, [trial.combine(each.features[:, kept]) for each in test])
    return gains


def main() -> None:
    folders = [Path(argument) for argument in sys.argv[1:]]
    results = [ablate(folder) for folder in folders]
    print("without", *(folder.name for folder in folders), "mean change", sep="\t")
    for name in results[0]:
        change = np.mean([gains[name] / gains[""] - 1 for gains in results])
        row = (f"{gains[name]:.4f}" for gains in results)
        print(name or "nothing", *row, f"{change:+.1%}", sep="\t")


if __name__ == "__main__":
    main()
