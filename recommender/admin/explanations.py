"""The explanation log for staff. No page here counts or sorts the whole table."""

import json
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.http.response import HttpResponseBase, StreamingHttpResponse
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.views.decorators.http import require_safe

from accounts.models import Member
from catalog.models import Film
from recommender.admin.export import csv_chunks
from recommender.admin.large_lists import CappedPaginator, recent_values_filter
from recommender.models import Explanation

MOST_SEARCH_WORDS = 10


@admin.register(Explanation)
class ExplanationAdmin(admin.ModelAdmin):
    list_display = [
        "shown_at",
        "member",
        "film",
        "wording",
        "place",
        "model_name",
        "outcome",
        "flag",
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
    # Listed only to switch the box on: get_search_results does the searching.
    search_fields = ["wording"]
    search_help_text = "Finds words in the viewer's name, the film's title, the wording or a note."

    fieldsets = [
        (None, {"fields": ["member", "film", "place", "shown_at", "outcome", "outcome_at"]}),
        ("Review", {"fields": ["flagged", "note"]}),
        ("Why it was picked", {"fields": ["kind", "shown_evidence", "score", "stars", "run"]}),
    ]
    readonly_fields = [
        *("member", "film", "place", "shown_at", "outcome", "outcome_at"),
        *("kind", "shown_evidence", "score", "stars", "run"),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("recommender.flag_explanation")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Only along with a member or a film, whose admin pages ask this too."""
        page = request.resolver_match.url_name if request.resolver_match else None
        return not (page or "").startswith("recommender_explanation")

    def save_model(self, request: HttpRequest, obj: Explanation, form: Any, change: bool) -> None:
        # An outcome may have arrived since the entry was read.
        obj.save(update_fields=["flagged", "note"])

    @admin.display(description="Model")
    def model_name(self, entry: Explanation) -> str:
        return f"Run\N{NBSP}{entry.run_id}" if entry.run_id else "Untrained"

    @admin.display(description="Flag")
    def flag(self, entry: Explanation) -> str:
        if not entry.flagged:
            return ""
        return format_html('<span class="badge badge-failed" title="{}">Flagged</span>', entry.note)

    @admin.display(description="Evidence")
    def shown_evidence(self, entry: Explanation) -> str:
        titles = Film.objects.in_bulk(entry.evidence.get("film_ids") or [])
        return format_html(
            "{}<pre>{}</pre>",
            ", ".join(map(str, titles.values())),
            json.dumps(entry.evidence, indent=2, ensure_ascii=False),
        )

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Explanation], search_term: str
    ) -> tuple[QuerySet[Explanation], bool]:
        # Subqueries match each name and title once, where a join would match it once per entry.
        for word in search_term.split()[:MOST_SEARCH_WORDS]:
            queryset = queryset.filter(
                Q(member__in=Member.objects.filter(username__icontains=word))
                | Q(film__in=Film.objects.filter(title__icontains=word))
                | Q(wording__icontains=word)
                | Q(note__icontains=word)
            )
        return queryset, False

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        context = {"title": "Explanation log"}
        return super().changelist_view(request, context | (extra_context or {}))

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
