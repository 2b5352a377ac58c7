"""How often the picks in the explanation log were liked and disliked."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Count
from django.utils import timezone

from accounts.feedback import Tap
from recommender.engine.data.scale import DUD, LIKED
from recommender.lab.newest import newest
from recommender.models import Explanation

MOST_ENTRIES = 100_000


@dataclass(frozen=True)
class Tally:
    shown: int
    liked: int
    disliked: int


@dataclass(frozen=True)
class Tallies:
    by_kind: dict[str, Tally]
    by_run: dict[int | None, Tally]
    total: Tally
    is_capped: bool


def tallies(days: int) -> Tallies:
    """Of the newest `MOST_ENTRIES` entries, at most, from those days."""
    period = Explanation.objects.filter(shown_at__gte=timezone.now() - timedelta(days=days))
    counted = newest(period, MOST_ENTRIES, by="shown_at")
    kinds: dict[Any, Counter[int]] = defaultdict(Counter)
    runs: dict[Any, Counter[int]] = defaultdict(Counter)
    groups = counted.values_list("kind", "run_id", "outcome").annotate(count=Count("pk"))
    for kind, run_id, outcome, count in groups:
        kinds[kind][verdict(outcome)] += count
        runs[run_id][verdict(outcome)] += count
    return Tallies(
        {kind: _tally(verdicts) for kind, verdicts in kinds.items()},
        {run_id: _tally(verdicts) for run_id, verdicts in runs.items()},
        _tally(sum(kinds.values(), Counter())),
        is_capped=period[MOST_ENTRIES:].exists(),
    )


def verdict(outcome: str) -> int:
    """1 for a like, -1 for a dislike, otherwise 0. Stars count as they do in training."""
    if outcome.endswith(" stars"):
        stars = float(outcome.removesuffix(" stars"))
        return (stars >= LIKED) - (stars <= DUD)
    return (outcome == Tap.LIKE) - (outcome == Tap.DISLIKE)


def _tally(verdicts: Counter[int]) -> Tally:
    return Tally(verdicts.total(), verdicts[1], verdicts[-1])
