"""Which kinds of reason, and which models, lead to likes."""

import re
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from recommender.admin.charts.rates import FEW, rates
from recommender.admin.pages import PageAdmin
from recommender.lab import reception
from recommender.models import Reception, TrainingRun
from recommender.serving.wording import SENTENCES

USUAL_DAYS = 30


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
        recipes = dict(TrainingRun.objects.values_list("pk", "recipe"))
        kinds = sorted(tallies.by_kind.items(), key=lambda pair: -pair[1].shown)
        runs = sorted(tallies.by_run.items(), key=lambda pair: -(pair[0] or 0))
        return {
            "form": form,
            "total": tallies.total,
            "capped": tallies.is_capped,
            "few": FEW,
            "by_kind": rates({_label(kind): own for kind, own in kinds}),
            "by_run": rates(
                {f"Run {pk} ({recipes[pk]})" if pk else "Untrained": own for pk, own in runs}
            ),
        }


def _label(kind: str) -> str:
    """The kind's sentence with its blanks. An old entry's kind may have none."""
    sentence = {str(known): words for known, words in SENTENCES.items()}.get(kind, kind)
    return re.sub(r"\{(\w+)\}", r"[\1]", sentence)
