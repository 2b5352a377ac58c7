"""The explanation log for staff. No page here counts or sorts the whole table."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBadRequest
from django.http.response import HttpResponseBase, StreamingHttpResponse
from django.template.defaultfilters import floatformat
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst
from django.views.decorators.http import require_safe

from catalog.admin.concurrent_edits import ConcurrentEditsForm
from catalog.merging import successor
from catalog.models import Film
from recommender.admin import log_search
from recommender.admin.export import csv_chunks
from recommender.admin.large_lists import CappedList, CappedPaginator, recent_values_filter
from recommender.admin.pages import PlainTitlesAdmin
from recommender.models import Explanation

# Admin would link the member, the film and the run to pages that a reviewer may not open.
SHOWING = ("viewer", "film_page", "place", "shown_at", "repeated_at", "outcome", "outcome_at")
CAUSE = ("kind", "shown_evidence", "shown_score", "shown_stars", "model_name")


@admin.register(Explanation)
class ExplanationAdmin(PlainTitlesAdmin):
    list_display = [
        *("shown_at", "member", "film", "wording"),
        *("place", "model_name", "outcome", "flag"),
    ]
    list_display_links = ["wording"]
    list_select_related = ["member", "film"]
    list_filter = [
        "shown_at",
        "flagged",
        recent_values_filter("kind", "kind of reason"),
        recent_values_filter("place", "place"),
        recent_values_filter("outcome", "what they did"),
        recent_values_filter("run_id", "model", "Run {}"),
    ]
    list_per_page = 50
    ordering = ["-shown_at", "-pk"]
    sortable_by = ["shown_at"]
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    actions = None
    empty_value_display = ""
    # Listed only to switch the box on: get_search_results does the searching.
    search_fields = ["wording"]
    search_help_text = 'Finds words and "phrases" in the viewer, the film, the wording or a note.'

    form = ConcurrentEditsForm
    fieldsets = [
        (None, {"fields": SHOWING}),
        ("Why it was picked", {"fields": CAUSE}),
        ("Review", {"fields": ["flagged", "note"]}),
    ]
    readonly_fields = [*SHOWING, *CAUSE]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("recommender.flag_explanation")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Only along with a member or a film, whose admin pages ask this too."""
        page = request.resolver_match.url_name if request.resolver_match else None
        return not (page or "").startswith("recommender_explanation")

    @admin.display(description="Model")
    def model_name(self, entry: Explanation) -> str:
        return f"Run\N{NBSP}{entry.run_id}" if entry.run_id else "Untrained"

    @admin.display(description="Flag")
    def flag(self, entry: Explanation) -> str:
        if not entry.flagged:
            return ""
        return format_html('<span class="badge badge-failed" title="{}">Flagged</span>', entry.note)

    @admin.display(description="Viewer")
    def viewer(self, entry: Explanation) -> str:
        return str(entry.member)

    @admin.display(description="Film")
    def film_page(self, entry: Explanation) -> str:
        return format_html('<a href="{}">{}</a>', reverse("film", args=[entry.film_id]), entry.film)

    @admin.display(description="Evidence")
    def shown_evidence(self, entry: Explanation) -> str:
        ids = entry.evidence.get("film_ids") or []
        # Evidence keeps the ids of its day, which a merge may have retired.
        ids = [successor(pk) or pk for pk in ids]
        films = Film.objects.in_bulk(ids)
        titles = ", ".join(str(films.get(pk, "a film since removed")) for pk in ids)
        lines = (
            (capfirst(name), value)
            for name, value in ({"films": titles} | entry.evidence).items()
            if value and name not in ("kind", "film_ids")
        )
        return format_html_join("", "<div>{}: {}</div>", lines)

    @admin.display(description="Score")
    def shown_score(self, entry: Explanation) -> str:
        return f"{entry.score:.2f}"

    @admin.display(description="Predicted stars")
    def shown_stars(self, entry: Explanation) -> str:
        return floatformat(entry.stars, 1)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Explanation], search_term: str
    ) -> tuple[QuerySet[Explanation], bool]:
        return log_search.search(queryset, search_term), False

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[CappedList]:
        return CappedList

    def get_urls(self) -> list[URLPattern]:
        export = self.admin_site.admin_view(require_safe(self.export))
        return [path("export/", export, name="export_explanations"), *super().get_urls()]

    def export(self, request: HttpRequest) -> HttpResponseBase:
        """Every entry that the list's search and filters match."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        try:
            entries = self.get_changelist_instance(request).queryset
        except IncorrectLookupParameters:
            return HttpResponseBadRequest("The log has no such filter.", content_type="text/plain")
        return StreamingHttpResponse(
            csv_chunks(entries),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": 'attachment; filename="explanation-log.csv"'},
        )
