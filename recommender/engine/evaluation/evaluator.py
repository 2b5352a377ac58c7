"""Puts the same questions to every system, and marks the answers for each group of cases."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Floats, Mask
from recommender.engine.dataset import Dataset
from recommender.engine.evaluation.metrics import Figures, ListJudge, star_figures
from recommender.engine.evaluation.splits import Case, Split
from recommender.engine.evaluation.systems import System

Results = dict[str, dict[str, Figures]]  # by system, then by group

ALL = "all"
HISTORY_LENGTHS = {"0-4": 0, "5-19": 5, "20-49": 20, "50-199": 50, "200+": 200}
GROUPS = [ALL, "new viewers", "new films", *(f"history {span}" for span in HISTORY_LENGTHS)]


@dataclass(frozen=True)
class Examination:
    data: Dataset
    split: Split
    lists: int  # how many to ask for, at most
    dated: bool = False  # whether systems are told when each hidden rating was given
    stars_per_mark: float = 1.0

    @cached_property
    def training(self) -> Dataset:
        return self.split.training(self.data)

    def sit(self, system: System, progress: Callable[[float], None]) -> Results:
        share = 0.5 if self.lists else 1
        results = self.mark_stars(system, lambda done: progress(share * done))
        for group, figures in self.mark_lists(
            system, lambda done: progress(0.5 + done / 2)
        ).items():
            results[system.name][group] |= figures
        return results

    def mark_stars(self, system: System, progress: Callable[[float], None]) -> Results:
        data = self.data
        guesses: dict[str, Floats] = defaultdict(lambda: np.zeros(len(data), np.float32))
        for case in _counted(self._cases, progress):
            when = data.times[case.asked] if self.dated else None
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

    def mark_lists(self, system: System, progress: Callable[[float], None]) -> dict[str, Figures]:
        data, judge = self.data, ListJudge(self.training)
        cases = _counted(self._list_cases, progress)
        lists = [system.picks(case.viewer, case.as_viewer(data)) for case in cases]
        likes = [case.asked[data.liked[case.asked]] for case in self._list_cases]
        return {
            group: judge.figures(lists, [data.films[liked[own[liked]]] for liked in likes])
            for group, own in self._groups.items()
        }

    @cached_property
    def _cases(self) -> list[Case]:
        return list(self.split.cases(self.data))

    @cached_property
    def _list_cases(self) -> list[Case]:
        hopeful = [case for case in self._cases if self.data.liked[case.asked].any()]
        return [
            hopeful[n] for n in np.random.default_rng(0).permutation(len(hopeful))[: self.lists]
        ]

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


def _counted(cases: Sequence[Case], progress: Callable[[float], None]) -> Iterator[Case]:
    for done, case in enumerate(cases, 1):
        yield case
        progress(done / len(cases))
