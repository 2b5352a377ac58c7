"""An evaluation's report, for people to read."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Column, Table

from recommender.engine.evaluation.evaluator import ALL, Results
from recommender.engine.evaluation.metrics import Figures
from recommender.engine.training.report import ENSEMBLE

STARS = {"rmse": "RMSE", "mae": "MAE", "correlation": "Correlation"}
OWN_SCALE = {"own_rmse": "RMSE", "own_mae": "MAE"}
LISTS = {
    "precision": "Precision",
    "recall": "Recall",
    "ndcg": "NDCG",
    "coverage": "Coverage",
    "novelty": "Novelty",
    "diversity": "Diversity",
}
OUTSIDERS = {
    "ndcg": "NDCG",
    "long": "Long",
    "taps": "Taps",
    "duds": "Duds",
    "canon": "Canon",
    "films": "Films",
    "weak": "Weak",
    "cited": "Cited",
    "one_voice": "One voice",
    "setting": "Setting",
}
FORMATS = {"films": ",", "setting": "g"}
WIDEST = 200  # A narrow terminal wraps the lines, where rich would cut figures short.


def as_text(report: Mapping[str, Any]) -> str:
    console = Console(markup=False, highlight=False, emoji=False, width=WIDEST)
    with console.capture() as captured:
        for piece in _pieces(report):
            console.print(piece)
    return "\n".join(line.rstrip() for line in captured.get().rstrip().splitlines())


def _pieces(report: Mapping[str, Any]) -> Iterator[str | Table]:
    data = report["data"]
    overall = {system: groups[ALL] for system, groups in report["results"].items()}
    heading = (
        f"{report['recipe']} on {data['name']}: {data['ratings']:,} ratings, "
        f"{data['viewers']:,} viewers, {data['films']:,} films"
    )
    if "cases" in report:
        yield heading
        table = _table("Outsiders", OUTSIDERS, overall)
        table.add_row("(cases)", *(f"{count:,}" for count in report["cases"].values()))
        yield table
    else:
        yield f"{heading}; {', '.join(report['folds'])}"
        yield from _of_folds(report, overall)
    for name, why in report["skipped"].items():
        yield f"{name} was left out: {why}."


def _of_folds(report: Mapping[str, Any], overall: Mapping[str, Figures]) -> Iterator[Table]:
    data, results = report["data"], report["results"]
    low, high = data["scale"]
    own = {name: f"{label} ({low:g}-{high:g})" for name, label in OWN_SCALE.items() if high != 5}
    yield _table("Stars", STARS | own, overall)
    yield _by_group("RMSE", "rmse", "ratings", results)
    if "lists" in overall[ENSEMBLE]:
        yield _table("Top ten", LISTS, overall)
        yield _by_group("NDCG", "ndcg", "lists", results)
    if len(report["folds"]) > 1:
        folds = {name: fold[ENSEMBLE][ALL] for name, fold in report["folds"].items()}
        yield _table(
            ENSEMBLE, STARS | ({"ndcg": "NDCG"} if "lists" in overall[ENSEMBLE] else {}), folds
        )


def _by_group(heading: str, measure: str, count: str, results: Results) -> Table:
    rows = {
        system: {group: own[measure] for group, own in groups.items() if measure in own}
        for system, groups in results.items()
    }
    groups = [group for group in rows[ENSEMBLE] if group != ALL]
    table = _table(heading, {group: group.replace(" ", "\n") for group in groups}, rows)
    table.add_row(f"({count})", *(f"{results[ENSEMBLE][group][count]:,}" for group in groups))
    return table


def _table(heading: str, columns: Mapping[str, str], rows: Mapping[str, Figures]) -> Table:
    numbers = (Column(label, justify="right") for label in columns.values())
    table = Table(heading, *numbers, box=SIMPLE_HEAD, collapse_padding=True, pad_edge=False)
    for label, row in rows.items():
        if row.keys() & columns.keys():
            cells = {name: format(value, FORMATS.get(name, ".4f")) for name, value in row.items()}
            table.add_row(label, *(cells.get(name, "-") for name in columns))
    return table
