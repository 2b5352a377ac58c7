import json
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from jobs.progress import Progress
from recommender.engine.errors import BadExperiment
from recommender.engine.evaluation import variations
from recommender.engine.evaluation.list_baselines import LIST_BASELINES
from recommender.engine.evaluation.outsiders import OutsiderEvaluator
from recommender.engine.evaluation.systems import BASELINES
from recommender.engine.parts import Recipe
from recommender.engine.recipes import DEFAULT, RECIPES, VARIANTS
from recommender.lab import evaluating, tables, tunings
from recommender.lab.command import ExperimentCommand, at_least
from recommender.lab.diaries import read_diaries

Options = dict[str, Any]

LISTS = 500
EVERY_BASELINE = [*LIST_BASELINES, *BASELINES]


class Command(ExperimentCommand):
    help = "Measures a recipe on ratings hidden from it, beside baselines. Changes nothing."
    requires_migrations_checks = False  # A data set in a folder needs no database.

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--recipe", choices=[*RECIPES, *VARIANTS], default=DEFAULT)
        super().add_arguments(parser)
        add(
            "--outsiders",
            type=Path,
            metavar="FOLDER",
            help="train on every rating, and judge picks for the people whose histories these are",
        )
        add("--current", action="store_true", help="train on every second outsider as well")
        add("--fold", type=at_least(1), metavar="N", help="run only this one of the folds")
        add(
            "--lists",
            type=at_least(0),
            metavar="N",
            help=f"top tens to judge in each fold (default: {LISTS}); 0 measures stars alone",
        )
        add(
            "--baselines",
            type=baseline_names,
            metavar="NAMES",
            help=f'"none", or some of {",".join(EVERY_BASELINE)} (default: all that apply)',
        )
        add(
            "--dated", action="store_true", help="tell the recipe when each hidden rating was given"
        )
        add(
            "--set",
            type=setting,
            action="append",
            default=[],
            metavar="PART.SETTING=VALUE",
            help="change a setting, as in factors.rank=16 or order.combiner.depth=4",
        )
        add("--drop", action="append", default=[], metavar="SIGNAL", help="leave a signal out")
        add("--tuned", action="store_true", help="apply the tunings that the site is using")
        add("--json", action="store_true", help="print every figure as JSON")

    def experiment(self, progress: Progress, options: Options) -> str:
        settings, dropped = dict(options["set"]), options["drop"]
        recipe = (RECIPES | VARIANTS)[options["recipe"]]
        if options["tuned"]:
            self.check_migrations()
            recipe, applied = tunings.tuned(recipe)
            settings = {k: v for own in applied.values() for k, v in own.items()} | settings
        recipe = variations.without(variations.with_settings(recipe, settings), dropped)
        measure = self.on_outsiders if options["outsiders"] else self.on_folds
        try:
            report = measure(recipe, progress, options)
        except (ArithmeticError, LookupError, RuntimeError, ValueError) as error:
            if not options["set"]:
                raise
            raise BadExperiment(f"The recipe fails with those settings: {error}") from error
        if not options["json"]:
            return tables.as_text(report)
        asked = {"seed": options["seed"], "settings": settings, "dropped": dropped}
        return json.dumps(asked | report, indent=1)

    def on_folds(self, recipe: Recipe, progress: Progress, options: Options) -> dict[str, Any]:
        if options["current"]:
            raise BadExperiment("--current needs --outsiders.")
        source = self.read(progress, options)
        how = options["split"] or "random"
        folds = evaluating.split(source, how, options["folds"], options["seed"])
        if only := options["fold"]:
            if only > len(folds):
                raise BadExperiment(f"There is no fold {only}: this split has {len(folds)}.")
            folds = [folds[only - 1]]
        return {"split": how} | evaluating.evaluate(
            recipe,
            source,
            folds,
            baselines=EVERY_BASELINE if options["baselines"] is None else options["baselines"],
            lists=LISTS if options["lists"] is None else options["lists"],
            dated=options["dated"],
            progress=progress,
        )

    def on_outsiders(self, recipe: Recipe, progress: Progress, options: Options) -> dict[str, Any]:
        if options["split"] or options["fold"] or options["dated"] or options["lists"] is not None:
            raise BadExperiment("--outsiders takes no --split, --fold, --dated or --lists.")
        source, current = self.read(progress, options), options["current"]
        diaries = read_diaries(options["outsiders"], source, progress)
        return {"current": current} | evaluating.evaluate_outsiders(
            recipe,
            source,
            OutsiderEvaluator.of(source.data, diaries, current=current, seed=options["seed"]),
            baselines=[*LIST_BASELINES] if options["baselines"] is None else options["baselines"],
            progress=progress,
        )


def baseline_names(text: str) -> list[str]:
    known = {name.lower(): name for name in EVERY_BASELINE}
    names = [name.strip() for name in text.lower().split(",") if name != "none"]
    if not known.keys() >= set(names):
        raise ArgumentTypeError(f'give "none", or some of {",".join(EVERY_BASELINE)}')
    return [name for key, name in known.items() if key in names]


def setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write it as PART.SETTING=VALUE")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
