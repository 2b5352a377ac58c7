"""Two training runs side by side."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.formats import date_format
from django.utils.timezone import localtime

from jobs.models import State
from recommender.admin.run_charts import quality_charts, run_charts
from recommender.models import TrainingRun

FINISHED = TrainingRun.objects.filter(state=State.DONE)


class RunField(forms.ModelChoiceField):
    def label_from_instance(self, run: TrainingRun) -> str:
        return f"{run}: {run.recipe}{', live' if run.is_live else ''}"


class ComparisonForm(forms.Form):
    first = RunField(FINISHED, empty_label=None)
    second = RunField(FINISHED, empty_label=None)


def comparison(query: QueryDict) -> dict[str, Any]:
    """Unless others are named, the live run stands beside the newest other one."""
    live_first = FINISHED.order_by("-is_live", "-pk").values_list("pk", flat=True)
    first = query.get("first") or live_first.first()
    second = query.get("second") or next((pk for pk in live_first[:2] if str(pk) != str(first)), 0)
    form = ComparisonForm({"first": first, "second": second} if second else None)
    if not form.is_valid():
        return {"form": form}
    runs = list(dict.fromkeys(form.cleaned_data.values()))
    return {
        "form": form,
        "runs": runs,
        "other_data": not runs[0].has_data_of(runs[-1]),
        "facts": {
            "Recipe": [run.recipe for run in runs],
            "Tunings": [", ".join(map(str, run.tunings.all())) for run in runs],
            "Status": [run.status for run in runs],
            "Requested": [
                date_format(localtime(run.created_at), "DATETIME_FORMAT") for run in runs
            ],
            "Duration": [duration(run) for run in runs],
            "Ratings": [f"{run.ratings or 0:,}" for run in runs],
            "Viewers": [f"{run.viewers or 0:,}" for run in runs],
            "Films": [f"{run.films or 0:,}" for run in runs],
        },
        "quality_charts": list(quality_charts(runs)),
        **run_charts(runs),
    }


def duration(run: TrainingRun) -> str | None:
    if not run.finished or run.duration is None:
        return None
    minutes, seconds = divmod(round(run.duration.total_seconds()), 60)
    return f"{minutes}\N{NBSP}min {seconds}\N{NBSP}s" if minutes else f"{seconds}\N{NBSP}s"
