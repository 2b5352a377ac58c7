"""The charts of one training run, or of two side by side."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from recommender.admin import charts
from recommender.models import RunDiagnostics, TrainingRun

BLENDS = {"order": "Order of picks", "stars": "Predicted stars"}
MEASURES = {"ndcg": "NDCG (higher is better)", "rmse": "RMSE (lower is better)"}


def run_charts(runs: Sequence[TrainingRun]) -> dict[str, Any]:
    found = dict(RunDiagnostics.objects.filter(run__in=runs).values_list("run", "blends"))
    blends = {str(run): found.get(run.pk, {}) for run in runs}
    return {"weight_charts": list(_weights(blends)), "curve_charts": list(_curves(blends))}


def quality_charts(runs: Sequence[TrainingRun]) -> Iterator[tuple[str, str]]:
    for measure, title in MEASURES.items():
        by_run = {str(run): run.figures(measure) for run in runs}
        if rows := _side_by_side(by_run):
            yield title, charts.bars(rows, list(by_run), ".4f")


def _weights(by_run: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, title in BLENDS.items():
        weights = {run: _heaviest_first(blends.get(name)) for run, blends in by_run.items()}
        if rows := _side_by_side(weights):
            yield title, charts.bars(rows, list(weights) if len(weights) > 1 else ["Weight"], ".0%")


def _curves(by_run: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, blend in BLENDS.items():
        points = {
            run: {each["label"]: each["points"] for each in blends.get(name, {}).get("curves", [])}
            for run, blends in by_run.items()
        }
        for label, lines in _side_by_side(points).items():
            title = f"{blend}: {label}"
            by_name = {run: line or [] for run, line in zip(points, lines, strict=True)}
            yield title, charts.curves(by_name, title)


def _heaviest_first(blend: Mapping[str, Any] | None) -> dict[str, float]:
    pairs = zip(blend["signals"], blend["weights"], strict=True) if blend else ()
    return dict(sorted(pairs, key=lambda pair: -pair[1]))


def _side_by_side(by_run: Mapping[str, Mapping[str, Any]]) -> dict[str, list[Any]]:
    labels = [label for own in by_run.values() for label in own]
    return {label: [own.get(label) for own in by_run.values()] for label in labels}
