"""Stored tunings: what each would change, and whether training uses it."""

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_POST

from recommender.admin.pages import LabAdmin
from recommender.lab import tunings
from recommender.models import Tuning


@admin.register(Tuning)
class TuningAdmin(LabAdmin):
    list_display = ["__str__", "status", "recipe", "blend", "test"]
    fields = [
        *("status", "recipe", "blend", "chosen", "validation", "test"),
        *("source", "trials", "created_at", "trained"),
    ]

    def has_view_permission(self, request: HttpRequest, obj: Tuning | None = None) -> bool:
        return request.user.has_perm("recommender.view_trainingrun")

    @admin.display(description="Status")
    def status(self, tuning: Tuning) -> str:
        badge = ("badge badge-live", "In use") if tuning.in_use else ("badge", "Not in use")
        return format_html('<span class="{}">{}</span>', *badge)

    @admin.display(description="Settings")
    def chosen(self, tuning: Tuning) -> str:
        rows = ((name, f"{value:.4g}") for name, value in sorted(tuning.settings.items()))
        return format_html_join("", "<code>{} = {}</code><br>", rows)

    @admin.display(description="Validation")
    def validation(self, tuning: Tuning) -> str:
        return f"{tuning.validation_before:.4f} → {tuning.validation_after:.4f}"

    @admin.display(description="Test")
    def test(self, tuning: Tuning) -> str:
        return f"{tuning.test_before:.4f} → {tuning.test_after:.4f}"

    @admin.display(description="Used by")
    def trained(self, tuning: Tuning) -> str:
        return ", ".join(map(str, tuning.runs.all())) or "No run yet"

    def get_urls(self) -> list[URLPattern]:
        choose = self.admin_site.admin_view(require_POST(self.choose))
        return [path("<int:pk>/choose/", choose, name="choose_tuning"), *super().get_urls()]

    def choose(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not request.user.has_perm("recommender.train"):
            raise PermissionDenied
        tuning = get_object_or_404(Tuning, pk=pk)
        if "use" in request.POST:
            tunings.use(tuning)
            outcome = f"{tuning} will be used when {tuning.recipe} is next trained."
        else:
            tunings.stop_using(tuning)
            outcome = f"{tuning} will not be used again. The live model is as it was."
        self.log_change(request, tuning, outcome)
        messages.success(request, outcome)
        return redirect("admin:recommender_tuning_changelist")
