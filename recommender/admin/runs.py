"""Training runs: the Retrain button, live progress, quality, and the choice of live model."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST, require_safe

from accounts.models import Member
from jobs.models import UNFINISHED
from recommender.admin.comparison import comparison, duration
from recommender.admin.pages import LabAdmin
from recommender.admin.run_charts import run_charts
from recommender.engine.recipes import RECIPES
from recommender.models import TrainingRun, Tuning
from recommender.training import publishing, scheduling

LIST = "admin:recommender_trainingrun_changelist"
TEMPLATES = "admin/recommender/trainingrun"


@admin.register(TrainingRun)
class TrainingRunAdmin(LabAdmin):
    list_display = ["name", "status", "recipe", "created_at", "took", "data", "held_out_quality"]
    list_per_page = 20
    sortable_by = ["created_at"]
    empty_value_display = ""
    fieldsets = [
        (
            None,
            {"fields": ["status", "recipe", "tuned_with", "data", "held_out_quality", "hit_rates"]},
        ),
        ("History", {"fields": ["started_by", "created_at", "took", "went_live_at"]}),
    ]

    @admin.display(description="Run")
    def name(self, run: TrainingRun) -> str:
        return str(run)

    @admin.display(description="Status")
    def status(self, run: TrainingRun) -> str:
        return render_to_string(f"{TEMPLATES}/status.html", {"run": run})

    @admin.display(description="Duration")
    def took(self, run: TrainingRun) -> str | None:
        return duration(run)

    @admin.display(description="Settings")
    def tuned_with(self, run: TrainingRun) -> str:
        links = (
            (reverse("admin:recommender_tuning_change", args=[tuning.pk]), tuning)
            for tuning in run.tunings.all()
        )
        return format_html_join(", ", '<a href="{}">{}</a>', links) or "The recipe's own"

    @admin.display(description="Data")
    def data(self, run: TrainingRun) -> str | None:
        if run.ratings is None:
            return None
        counts = (f"{count:,}" for count in (run.ratings, run.viewers, run.films))
        return format_html("{}&nbsp;ratings, <br>{}&nbsp;viewers, <br>{}&nbsp;films", *counts)

    @admin.display(description="Started by")
    def started_by(self, run: TrainingRun) -> str:
        trigger = run.get_trigger_display()
        return f"{trigger}, {run.requested_by}" if run.requested_by else trigger

    @admin.display(description="Held-out quality")
    def held_out_quality(self, run: TrainingRun) -> str | None:
        if run.ratings is None:
            return None
        best = max(run.figures("ndcg").values(), default=0) or 1
        return render_to_string(f"{TEMPLATES}/quality.html", {"rows": run.quality, "best": best})

    @admin.display(description="Verdicts")
    def hit_rates(self, run: TrainingRun) -> str:
        return format_html_join(mark_safe("<br>"), "{}", zip(run.hit_rates()))

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("retrain/", guard(require_POST(self.retrain)), name="retrain"),
            path("progress/", guard(require_safe(self.progress)), name="training_progress"),
            path("compare/", guard(require_safe(self.compare)), name="compare_runs"),
            path("<int:pk>/make-live/", guard(require_POST(self.make_live)), name="make_live"),
            *super().get_urls(),
        ]

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        context = {
            "live": TrainingRun.live(),
            "recipes": list(RECIPES.values()),
            "live_recipe": scheduling.live_recipe(),
            "tunings": Tuning.objects.filter(in_use=True),
            **_progress_context(),
        }
        return super().changelist_view(request, context | (extra_context or {}))

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        charts = run_charts([context["original"]])
        return super().render_change_form(request, context | charts, *args, **kwargs)

    def compare(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return self.page(request, "compare", {"title": "Compare runs", **comparison(request.GET)})

    def progress(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return render(request, f"{TEMPLATES}/progress.html", _progress_context())

    def retrain(self, request: HttpRequest) -> HttpResponse:
        trainer = _trainer(request)
        recipe = request.POST.get("recipe", "")
        if recipe not in RECIPES:
            messages.error(request, f"Choose one of these recipes: {', '.join(RECIPES)}.")
            return redirect(LIST)
        run, created = scheduling.request_training(recipe, TrainingRun.Trigger.ADMIN, trainer)
        if created:
            self.log_addition(request, run, "Pressed Retrain.")
            messages.success(request, f"{run} has been queued.")
        else:
            messages.info(request, f"{run} is already training that recipe.")
        return redirect(LIST)

    def make_live(self, request: HttpRequest, pk: int) -> HttpResponse:
        _trainer(request)
        run = get_object_or_404(TrainingRun, pk=pk)
        if publishing.make_live(run):
            self.log_change(request, run, "Made live.")
            messages.success(request, f"{run} is now live.")
        else:
            messages.error(request, f"{run} has no model to serve.")
        return redirect(LIST)


def _trainer(request: HttpRequest) -> Member:
    if not (request.user.is_authenticated and request.user.has_perm("recommender.train")):
        raise PermissionDenied
    return request.user


def _progress_context() -> dict[str, Any]:
    return {"unfinished": list(TrainingRun.objects.filter(UNFINISHED).order_by("pk"))}
