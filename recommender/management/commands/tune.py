from argparse import ArgumentParser
from typing import Any

from jobs.progress import Progress
from recommender.engine.recipes import DEFAULT, RECIPES
from recommender.lab import searching, tunings
from recommender.lab.command import ExperimentCommand, at_least
from recommender.models import Tuning

TRIALS = 30
USUAL_SPLITS = {"stars": "random", "order": "viewers"}


class Command(ExperimentCommand):
    help = "Searches a recipe's settings on validation ratings, for the next training to use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--recipe", choices=list(RECIPES), default=DEFAULT)
        add(
            "--for",
            choices=Tuning.Blend.values,
            default="stars",
            help="predicted stars, by RMSE (the default), or the order of picks, by NDCG",
        )
        super().add_arguments(parser)
        add("--trials", type=at_least(2), default=TRIALS, metavar="N", help=f"default: {TRIALS}")
        add(
            "--search",
            action="append",
            default=[],
            metavar="PART.SETTING",
            help="search only this setting, as in factors.rank; may be repeated",
        )
        add("--store-only", action="store_true", help="store the result without putting it to use")

    def experiment(self, progress: Progress, options: dict[str, Any]) -> str:
        tuning = searching.tune(
            RECIPES[options["recipe"]],
            options["for"],
            self.read(progress, options),
            names=options["search"],
            how=options["split"] or USUAL_SPLITS[options["for"]],
            folds=options["folds"],
            trials=options["trials"],
            seed=options["seed"],
            progress=progress,
        )
        if tuning is None:
            return "No trial did better than the present settings. Nothing was changed."
        tuning.save()
        if options["store_only"]:
            outcome = "is stored. To train with it, choose it in admin, under Tunings."
        else:
            tunings.use(tuning)
            outcome = f"will be used when {tuning.recipe} is next trained. Undo that in admin."
        if not tuning.is_confirmed:
            outcome += "\nThe test ratings do not confirm the gain, so it may be chance."
        return "\n".join(
            [
                *(f"{name} = {value:.4g}" for name, value in tuning.settings.items()),
                "",
                f"{tuning.get_blend_display()}, before and after:",
                f"  validation  {tuning.validation_before:.4f}  {tuning.validation_after:.4f}",
                f"  test        {tuning.test_before:.4f}  {tuning.test_after:.4f}",
                f"{tuning} {outcome}",
            ]
        )
