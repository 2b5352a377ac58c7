"""The training data, as the live run found it."""

from itertools import pairwise
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from recommender.admin import charts
from recommender.admin.pages import PageAdmin
from recommender.admin.run_charts import BLENDS
from recommender.models import RunDiagnostics, Survey


@admin.register(Survey)
class SurveyAdmin(PageAdmin):
    permission = "recommender.view_trainingrun"

    def context(self, request: HttpRequest) -> dict[str, Any]:
        live_first = RunDiagnostics.objects.order_by("-run__is_live", "-run_id")
        found = live_first.select_related("run").first()
        if found is None:
            return {}
        data = found.data
        stars = {f"{halves / 2:g}": count for halves, count in enumerate(data["half_stars"], 1)}
        genres = zip(data["genres"], data["films_by_genre"], data["ratings_by_genre"], strict=True)
        by_genre = {genre: own for genre, *own in sorted(genres, key=lambda row: -row[2])}
        activity = zip(data["films_by_activity"], data["viewers_by_activity"], strict=True)
        by_activity = dict(zip(_bands(data["activity_steps"]), activity, strict=True))
        return {
            "run": found.run,
            "data": data,
            "sparsity": f"{1 - data['ratings'] / (data['viewers'] * data['films']):.2%}",
            "stars": charts.columns(stars, "Ratings by stars"),
            "genres": by_genre and charts.bars(by_genre, ["Films", "Ratings"], own_scales=True),
            "activity": charts.bars(by_activity, ["Films", "Viewers"], own_scales=True),
            "map": data["map"] and charts.film_map(data["map"]["films"]),
            "explained": data["map"] and f"{sum(data['map']['explained']):.0%}",
            "correlations": [
                (title, charts.heatmap(blend["signals"], blend["correlations"]))
                for name, title in BLENDS.items()
                if (blend := found.blends.get(name)) and len(blend["signals"]) > 1
            ],
        }


def _bands(steps: list[int]) -> list[str]:
    closed = [f"{low} to {high - 1}" if low else "No" for low, high in pairwise(steps)]
    return [f"{band} ratings" for band in [*closed, f"{steps[-1]} or more"]]
