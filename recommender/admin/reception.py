"""Which kinds of reason, and which models, lead to likes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import timedelta
from functools import cache
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone

from recommender.admin.charts import FEW, LikeCounts, rates
from recommender.admin.large_lists import newest
from recommender.admin.pages import PageAdmin
from recommender.engine.data.scale import DUD, LIKED
from recommender.models import Explanation, Reception, TrainingRun
from recommender.serving.wording import SENTENCES

USUAL_DAYS = 30
MOST_ENTRIES = 100_000


class PeriodForm(forms.Form):
    days = forms.IntegerField(label="Last days", min_value=1, max_value=3650)


@admin.register(Reception)
class ReceptionAdmin(PageAdmin):
    # The page only adds up what the log already shows, and names no member.
    permission = "recommender.view_explanation"

    def context(self, request: HttpRequest) -> dict[str, Any]:
        form = PeriodForm(request.GET or {"days": USUAL_DAYS})
        if not form.is_valid():
            return {"form": form}
        since = timezone.now() - timedelta(days=form.cleaned_data["days"])
        period = Explanation.objects.filter(shown_at__gte=since)
        counted = newest(period, MOST_ENTRIES, by="shown_at").order_by("shown_at")
        entries = list(counted.values_list("kind", "run_id", "outcome", "member_id", "film_id"))
        kinds = _like_counts((kind, outcome, who, film) for kind, _, outcome, who, film in entries)
        runs = _like_counts(entry[1:] for entry in entries)
        totals = _like_counts(("all", *entry[2:]) for entry in entries)
        recipes = dict(TrainingRun.objects.values_list("pk", "recipe"))
        commonest = sorted(kinds, key=lambda kind: -kinds[kind].shown)
        latest = sorted(runs, key=lambda pk: -(pk or 0))
        return {
            "form": form,
            "total": totals.get("all", LikeCounts(0, 0, 0)),
            "capped": period[MOST_ENTRIES:].exists(),
            "few": FEW,
            "liked_from": LIKED,
            "disliked_up_to": DUD,
            "by_kind": rates({_label(kind): kinds[kind] for kind in commonest}),
            "by_run": rates(
                {f"Run {pk} ({recipes[pk]})" if pk else "Untrained": runs[pk] for pk in latest}
            ),
        }


def _like_counts(entries: Iterable[tuple[Any, ...]]) -> dict[Any, LikeCounts]:
    """From each entry's group, outcome, member and film, oldest first.

    A film counts once for a viewer. One tap marks an entry for each place and day, and people
    open the pages of films that they like, so counting entries would inflate the likes.
    """
    groups: dict[Any, dict[tuple[int, int], str]] = defaultdict(dict)
    for group, outcome, member_id, film_id in entries:
        if outcome or (member_id, film_id) not in groups[group]:
            groups[group][member_id, film_id] = outcome
    verdicts = {group: Counter(map(_verdict, own.values())) for group, own in groups.items()}
    return {group: LikeCounts(own.total(), own[1], own[-1]) for group, own in verdicts.items()}


@cache
def _verdict(outcome: str) -> int:
    """1 for a like, -1 for a dislike, otherwise 0."""
    if outcome.endswith(" stars"):
        stars = float(outcome.removesuffix(" stars"))
        return (stars >= LIKED) - (stars <= DUD)
    return (outcome == "like") - (outcome == "dislike")


def _label(kind: str) -> str:
    """The kind's sentence with its blanks. An old entry's kind may have none."""
    sentence = {str(known): words for known, words in SENTENCES.items()}.get(kind, kind)
    return re.sub(r"\{(\w+)\}", r"[\1]", sentence)
