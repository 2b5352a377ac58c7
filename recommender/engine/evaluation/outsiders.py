"""Judges picks for people who are not in the training ratings and live after them, as members do.

A diary is one such person's ratings, oldest first.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from recommender.engine.arrays import Floats, Ints, best
from recommender.engine.data.scale import DAY, DUD, LIKE, LIKED
from recommender.engine.dataset import Dataset
from recommender.engine.errors import BadExperiment
from recommender.engine.evaluation.evaluator import ALL, Results, Watcher, counted
from recommender.engine.evaluation.metrics import Figures
from recommender.engine.evaluation.splits import HORIZON
from recommender.engine.evaluation.systems import System, Trained
from recommender.engine.history import Viewer
from recommender.engine.numerics.metrics import TOP, ndcg

CUTS = (0.4, 0.75)  # of the way through a diary
SHORTEST_PAST, FEWEST_LIKES = 15, 3
FEWEST_CASES = 10
LONG = 200  # ratings
TAPS, AFTER_TAPS = 8, 30
CANON = 100  # the set's most liked films
WEAK = 0.25  # stars below the viewer's own mean
NO_ROW = -1


@dataclass(frozen=True)
class Case:
    past: Viewer
    future: Viewer

    def stars_given(self, picks: Ints) -> Floats:
        """NaN for a film that the viewer did not go on to rate."""
        given = dict(zip(self.future.film_ids.tolist(), self.future.stars.tolist(), strict=True))
        return np.array([given.get(film, np.nan) for film in picks.tolist()])

    def ndcg(self, picks: Ints) -> float:
        return ndcg(self.stars_given(picks) >= LIKED, self.likes)

    @property
    def is_long(self) -> bool:
        return len(self.past.film_ids) >= LONG

    @property
    def likes(self) -> int:
        return int((self.future.stars >= LIKED).sum())


@dataclass(frozen=True)
class OutsiderEvaluator:
    training: Dataset
    cuts: Sequence[Case]
    taps: Sequence[Case]
    canon: Ints  # film ids

    @classmethod
    def of(
        cls, data: Dataset, diaries: Sequence[Viewer], *, current: bool, seed: int
    ) -> "OutsiderEvaluator":
        """With `current`, the first of every two diaries joins the training ratings instead."""
        since, random = _year_after(data), np.random.default_rng(seed)
        judged = diaries[1::2] if current else diaries
        cuts = [case for diary in judged for case in _cuts(diary, since.timestamp())]
        if len(cuts) < FEWEST_CASES:
            raise BadExperiment(
                f"Those histories give {len(cuts)} cases, and the test needs {FEWEST_CASES}. "
                f"A case is a day in {since.year} or later, with {SHORTEST_PAST} ratings up to it "
                f"and {FEWEST_LIKES} likes among the next {HORIZON}."
            )
        taps = [case for diary in judged for case in _taps(diary, since.timestamp(), random)]
        data = _without_their_owners(data, diaries)
        canon = data.catalogue.ids[best(data.per_film(data.liked), CANON)]
        return cls(_joined(data, diaries[::2]) if current else data, cuts, taps, canon)

    @property
    def lists(self) -> int:
        return len(self.cuts) + len(self.taps)

    def measure(self, system: System, progress: Watcher) -> Results:
        cases, ids = [*self.cuts, *self.taps], self.training.catalogue.ids
        lists, explained = [], []
        for case in counted(cases, progress):
            lists.append(ids[system.picks(NO_ROW, case.past)])
            if isinstance(system, Trained) and len(lists) <= len(self.cuts):
                explained.append(_explained(system, case.past, lists[-1]))
        gains = np.array([case.ndcg(picks) for case, picks in zip(cases, lists, strict=True)])
        gains, after_taps = np.split(gains, [len(self.cuts)])
        lists = lists[: len(self.cuts)]
        shown = np.concatenate(lists)
        given = np.concatenate([*map(Case.stars_given, self.cuts, lists)])
        samples = {
            "ndcg": gains,
            "long": gains[[case.is_long for case in self.cuts]],
            "taps": after_taps,
            "duds": given[~np.isnan(given)] <= DUD,
            "canon": np.isin(shown, self.canon),
            **{name: own.to_numpy() for name, own in pd.DataFrame(explained).items()},
        }
        figures = {str(name): float(own.mean()) for name, own in samples.items() if len(own)}
        return {system.name: {ALL: figures | {"films": len(np.unique(shown))}}}


def _explained(system: Trained, viewer: Viewer, film_ids: Ints) -> Figures:
    """The measures of one list's predicted stars and reasons."""
    picks = system.model.recommender_for(viewer).explain(film_ids.tolist())
    voices = Counter(pick.reason.film_ids[0] for pick in picks if pick.reason.film_ids)
    return {
        "weak": sum(pick.stars < float(viewer.stars.mean()) - WEAK for pick in picks) / TOP,
        "cited": voices.total() / TOP,
        "one_voice": max(voices.values(), default=0) >= TOP / 2,
    }


def _year_after(data: Dataset) -> datetime:
    """The first New Year after the community's ratings end, or 1970's if they have no times."""
    end = np.fmax.reduce(data.times[data.public[data.viewers]], initial=-DAY)
    return datetime(datetime.fromtimestamp(end, UTC).year + 1, 1, 1, tzinfo=UTC)


def _cuts(diary: Viewer, since: float) -> Iterator[Case]:
    """Between days, so that the rest of one sitting is never the thing to predict."""
    days = np.fmax(diary.times // DAY, -np.inf)
    for day in np.unique(days[[int(len(days) * share) for share in CUTS]]):
        end = int((days <= day).sum())
        case = Case(_part(diary, slice(end)), _part(diary, slice(end, end + HORIZON)))
        if day * DAY >= since and end >= SHORTEST_PAST and case.likes >= FEWEST_LIKES:
            yield case


def _taps(diary: Viewer, when: float, random: np.random.Generator) -> Iterator[Case]:
    """A few favourites, as if tapped at sign-up, and some of the other ratings."""
    loved = np.flatnonzero(diary.stars >= LIKE)
    if len(loved) >= 2 * TAPS:
        tapped = random.permutation(loved)[:TAPS]
        others = random.permutation(np.delete(np.arange(len(diary.stars)), tapped))[:AFTER_TAPS]
        past = Viewer(diary.film_ids[tapped], np.full(TAPS, LIKE), np.full(TAPS, when))
        if (case := Case(past, _part(diary, others))).likes:
            yield case


def _part(diary: Viewer, part: slice | Ints) -> Viewer:
    return Viewer(diary.film_ids[part], diary.stars[part], diary.times[part])


def _table(diaries: Sequence[Viewer]) -> pd.DataFrame:
    return pd.concat(
        pd.DataFrame({"diary": n, "film_id": own.film_ids, "stars": own.stars, "time": own.times})
        for n, own in enumerate(diaries)
    )


def _without_their_owners(data: Dataset, diaries: Sequence[Viewer]) -> Dataset:
    """A member who has imported their diary is no outsider, and would give its answers away.

    They are known by having rated most of its dated films on the same days.
    """
    ids, dated = data.catalogue.ids, _table(diaries).dropna(ignore_index=True)
    entries = dated["time"] // DAY * len(ids) + np.searchsorted(ids, dated["film_id"])
    rated = pd.Series(data.times // DAY * len(ids) + data.films, data.viewers)
    suspects = rated[rated.isin(entries)].rename_axis("viewer").reset_index(name="entry")
    shared = suspects.merge(dated.assign(entry=entries)).groupby(["viewer", "diary"]).size()
    viewers, of = (shared.index.get_level_values(level) for level in ("viewer", "diary"))
    most = np.maximum(np.bincount(dated["diary"])[of] / 2, SHORTEST_PAST / 2)
    return data.where(~np.isin(data.viewers, viewers[shared.to_numpy() > most]))


def _joined(data: Dataset, diaries: Sequence[Viewer]) -> Dataset:
    added = _table(diaries)
    rows = [(0, len(added)), (0, 0)]
    return Dataset.of(
        data.catalogue,
        viewers=np.append(data.viewers, data.shape[0] + added["diary"]),
        film_ids=np.append(data.catalogue.ids[data.films], added["film_id"]),
        stars=np.append(data.stars, added["stars"]),
        times=np.append(data.times, added["time"]),
        private=np.pad(~data.public[data.viewers], rows[0]),
        criteria=None
        if data.criteria is None
        else np.pad(data.criteria, rows, constant_values=np.nan),
        people=dict(enumerate(data.people)),
    )
