from __future__ import annotations

from django.contrib import admin
from django.contrib.admin.views.main import ORDER_VAR
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest

from catalog.forms import FilmForm
from catalog.models import CommunitySet, Film
from catalog.search import search
from catalog.shelf import current_shelf

MOST_FOUND = 200


class GenreFilter(admin.SimpleListFilter):
    title = parameter_name = "genre"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        return [(name, name) for name in current_shelf().genres]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Film]) -> QuerySet[Film]:
        # SQLite cannot look inside a JSON list, so this looks for the quoted name in its text.
        return queryset.filter(genres__icontains=f'"{self.value()}"') if self.value() else queryset


@admin.register(Film)
class FilmAdmin(admin.ModelAdmin):
    form = FilmForm
    list_display = ("title", "year", "genre_names", "director_names", "ratings", "mean")
    list_filter = (GenreFilter, ("overview", admin.EmptyFieldListFilter))
    ordering = ("-rating_count", "pk")
    search_fields = ("title",)
    search_help_text = "By title, person, genre, tag or overview."
    show_facets = admin.ShowFacets.NEVER
    readonly_fields = ("community_id", "ratings", "mean", "edited")
    fieldsets = (
        (None, {"fields": ("title", "year", "other_titles", "runtime", "genres")}),
        ("About", {"fields": ("overview", "overview_source", "directors", "cast", "tags")}),
        ("Outside ids", {"fields": ("imdb_id", "tmdb_id")}),
        ("In the community set", {"fields": readonly_fields, "classes": ["collapse"]}),
    )

    class Media:
        css = {"all": ["catalog/admin.css"]}

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Film], search_term: str
    ) -> tuple[QuerySet[Film], bool]:
        if not search_term:
            return queryset, False
        ids = search(search_term, MOST_FOUND).ids.tolist()
        if ids and ORDER_VAR not in request.GET:
            places = (When(pk=pk, then=place) for place, pk in enumerate(ids))
            queryset = queryset.order_by(Case(*places))
        return queryset.filter(pk__in=ids), False

    @admin.display(description="genres")
    def genre_names(self, film: Film) -> str:
        return ", ".join(film.genres)

    @admin.display(description="directed by")
    def director_names(self, film: Film) -> str:
        return ", ".join(film.directors)

    @admin.display(ordering="rating_count")
    def ratings(self, film: Film) -> str:
        return f"{film.rating_count:,}"

    @admin.display(description="mean stars", ordering="rating_mean")
    def mean(self, film: Film) -> str:
        return f"{film.rating_mean:.1f}" if film.rating_mean else ""

    @admin.display(description="edits that imports keep")
    def edited(self, film: Film) -> str:
        return ", ".join(name.replace("_", " ") for name in film.edits) or "None"


@admin.register(CommunitySet)
class CommunitySetAdmin(admin.ModelAdmin):
    """For reading only: import_dataset is what replaces the set."""

    list_display = ("name", "rating_count", "rater_count", "film_count", "imported_at")
    fields = (*list_display, "original_scale", "credit")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False
