"""Trains a recipe on one split, and puts the same questions to it and to the baselines."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Protocol, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from recommender.engine.arrays import Floats, Mask
from recommender.engine.dataset import Dataset
from recommender.engine.evaluation.list_baselines import LIST_BASELINES, ListBaseline
from recommender.engine.evaluation.metrics import Figures, ListMetrics, averaged, star_figures
from recommender.engine.evaluation.splits import Case, Split
from recommender.engine.evaluation.systems import Baseline, Popular, System, Trained
from recommender.engine.parts import Recipe
from recommender.engine.serving.model import Model
from recommender.engine.training.pipeline import Progress, train
from recommender.engine.training.report import POPULARITY

Results = dict[str, dict[str, Figures]]  # by system, then by group
Watcher = Callable[[float], None]  # is told the share that is done
Item = TypeVar("Item")

ALL = "all"
HISTORY_LENGTHS = {"0-4": 0, "5-19": 5, "20-49": 20, "50-199": 50, "200+": 200}
GROUPS = [ALL, "new viewers", "new films", *(f"history {span}" for span in HISTORY_LENGTHS)]


class Judge(Protocol):
    """Holds what systems may learn from, and marks them on what they may not."""

    @property
    def training(self) -> Dataset: ...

    @property
    def lists(self) -> int: ...

    def measure(self, system: System, progress: Watcher) -> Results: ...


@dataclass(frozen=True)
class Evaluator:
    data: Dataset
    split: Split
    lists: int  # how many to ask for, at most
    dated: bool = False  # whether systems are told when each hidden rating was given
    stars_per_mark: float = 1.0

    @cached_property
    def training(self) -> Dataset:
        return self.split.training(self.data)

    def measure(self, system: System, progress: Watcher) -> Results:
        if isinstance(system, ListBaseline):
            return {system.name: self.measure_lists(system, progress)}
        share = 0.5 if self.lists else 1  # of the progress bar
        results = self.measure_stars(system, lambda done: progress(share * done))
        lists = self.measure_lists(system, lambda done: progress(share + (1 - share) * done))
        for group, figures in lists.items():
            results[system.name][group] |= figures
        return results

    def measure_stars(self, system: System, progress: Watcher) -> Results:
        data = self.data
        guesses: dict[str, Floats] = defaultdict(lambda: np.zeros(len(data), np.float32))
        for case in counted(self._cases, progress):
            when = case.times(data, case.asked) if self.dated else None
            answers = system.stars(case.viewer, case.as_viewer(data), data.films[case.asked], when)
            for name, stars in answers.items():
                guesses[name][case.asked] = stars
        scale = self.training.stars.min(), self.training.stars.max()
        return {
            name: {
                group: star_figures(stars[own].clip(*scale), data.stars[own], self.stars_per_mark)
                for group, own in self._groups.items()
            }
            for name, stars in guesses.items()
        }

    def measure_lists(self, system: System, progress: Watcher) -> dict[str, Figures]:
        data, metrics = self.data, self._list_metrics
        cases = counted(self._list_cases, progress)
        lists = [system.picks(case.viewer, case.as_viewer(data)) for case in cases]
        likes = [case.asked[data.liked[case.asked]] for case in self._list_cases]
        return {
            group: metrics.figures(lists, [data.films[liked[own[liked]]] for liked in likes])
            for group, own in self._groups.items()
        }

    @cached_property
    def _list_metrics(self) -> ListMetrics:
        return ListMetrics(self.training)

    @cached_property
    def _cases(self) -> list[Case]:
        return list(self.split.cases(self.data))

    @cached_property
    def _list_cases(self) -> list[Case]:
        cases = [case for case in self._cases if self.data.liked[case.asked].any()]
        return [cases[n] for n in np.random.default_rng(0).permutation(len(cases))[: self.lists]]

    @cached_property
    def _groups(self) -> dict[str, Mask]:
        """Which hidden ratings belong to each of `GROUPS`."""
        lengths = np.zeros(len(self.data), np.int32)
        for case in self._cases:
            lengths[case.asked] = len(case.known)
        spans = np.digitize(lengths, list(HISTORY_LENGTHS.values())) - 1
        members = [
            np.ones(len(self.data), bool),
            self.training.per_viewer()[self.data.viewers] == 0,
            self.training.counts[self.data.films] == 0,
            *(spans == span for span in range(len(HISTORY_LENGTHS))),
        ]
        return {group: own & self.split.hidden for group, own in zip(GROUPS, members, strict=True)}


def counted(cases: Sequence[Item], progress: Watcher) -> Iterator[Item]:
    for done, case in enumerate(cases, 1):
        yield case
        progress(done / len(cases))


def fit(recipe: Recipe, evaluator: Judge, progress: Progress) -> Model:
    needed = recipe if evaluator.lists else replace(recipe, order=None)
    model, _ = train(needed, evaluator.training, progress=lambda _, at: progress("Training", at))
    progress("Training", 1)
    return model


def run_fold(
    recipe: Recipe, evaluator: Judge, baselines: Sequence[str], progress: Progress
) -> Results:
    def measure(system: System) -> Results:
        # One history's sums are too small to gain from threads.
        with threadpool_limits(1):
            return evaluator.measure(system, partial(progress, system.name))

    training = evaluator.training
    results = measure(Trained(fit(recipe, evaluator, progress))) | measure(Popular(training))
    for name in baselines:
        if name not in LIST_BASELINES:
            progress(name, 0)
            results |= measure(Baseline(name, training))
        elif "ndcg" in results[POPULARITY][ALL]:
            # Chosen on the very cases that judge it, which can only flatter a baseline.
            systems = LIST_BASELINES[name](name, training)
            tried = {system.setting: measure(system)[name] for system in systems}
            setting = max(tried, key=lambda setting: tried[setting][ALL]["ndcg"])
            results[name] = tried[setting]
            results[name][ALL]["setting"] = setting
    return results


def over_folds(folds: Sequence[Results]) -> Results:
    """Leaves out the groups that no fold had a case of."""
    return {
        system: {
            group: figures
            for group in groups
            if (figures := averaged([fold[system][group] for fold in folds]))
        }
        for system, groups in folds[0].items()
    }
