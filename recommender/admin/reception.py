"""Which kinds of reason, and which models, lead to likes."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from recommender.admin.charts.drawing import draw, percent
from recommender.admin.pages import PageAdmin
from recommender.lab import reception
from recommender.lab.reception import Tally
from recommender.models import Reception, TrainingRun
from recommender.wording import SENTENCES

USUAL_DAYS = 30
FEW = 30  # entries, below which a rate is mostly chance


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
        tallies = reception.tallies(form.cleaned_data["days"])
        recipes = dict(
            TrainingRun.objects.filter(pk__in=[pk for pk in tallies.by_run if pk]).values_list(
                "pk", "recipe"
            )
        )
        kinds = sorted(tallies.by_kind.items(), key=lambda pair: -pair[1].shown)
        runs = sorted(tallies.by_run.items(), key=lambda pair: -(pair[0] or 0))
        return {
            "form": form,
            "total": tallies.total,
            "capped": tallies.total.shown == reception.MOST_ENTRIES,
            "few": FEW,
            "by_kind": _rates({_label(kind): own for kind, own in kinds}),
            "by_run": _rates(
                {f"Run {pk} ({recipes[pk]})" if pk else "Untrained": own for pk, own in runs}
            ),
        }


def _label(kind: str) -> str:
    """The kind's sentence with its blanks. An old entry's kind may have none."""
    sentence = {str(known): words for known, words in SENTENCES.items()}.get(kind, kind)
    return re.sub(r"\{(\w+)\}", r"[\1]", sentence)


def _rates(tallies: Mapping[str, Tally]) -> str:
    # A rate from few entries is drawn, but may not squash the others.
    steady = [own for own in tallies.values() if own.shown >= FEW] or tallies.values()
    longest = max((max(own.liked, own.disliked) / own.shown for own in steady), default=0) or 1
    rows = [
        {
            "label": label,
            "shown": own.shown,
            "few": own.shown < FEW,
            "cells": [
                (count, f"{count / own.shown:.1%}", percent(min(1, count / own.shown / longest)))
                for count in (own.liked, own.disliked)
            ],
        }
        for label, own in tallies.items()
    ]
    return draw("rates", rows=rows)
