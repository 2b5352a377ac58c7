import json
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.views.main import ORDER_VAR
from django.db import transaction
from django.db.models import Case, Q, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from catalog.admin.film_form import FilmForm, numbered
from catalog.admin.read_only import ReadOnlyAdmin
from catalog.merging import MergeError, merge_films
from catalog.models import CommunitySet, Film
from catalog.posters.showing import poster_image
from catalog.search import search
from catalog.snapshot import catalogue_snapshot

MOST_FOUND = 200
MOST_MERGED = 5  # more is likelier a slip with "select all"


class GenreFilter(admin.SimpleListFilter):
    title = parameter_name = "genre"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        return [(name, name) for name in catalogue_snapshot().genres]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Film]) -> QuerySet[Film]:
        if not (name := self.value()):
            return queryset
        # SQLite cannot look inside a JSON list, so this looks for the quoted name in its text.
        # There accents are escaped, and in PostgreSQL they are not.
        escaped, plain = json.dumps(name), json.dumps(name, ensure_ascii=False)
        return queryset.filter(Q(genres__icontains=escaped) | Q(genres__icontains=plain))


@admin.register(Film)
class FilmAdmin(admin.ModelAdmin):
    form = FilmForm
    list_display = ("title", "year", "genre_names", "director_names", "ratings", "mean")
    list_filter = (GenreFilter, ("overview", admin.EmptyFieldListFilter))
    ordering = ("-rating_count", "pk")
    search_fields = ("title",)
    search_help_text = "By title, person, genre, tag or overview."
    show_facets = admin.ShowFacets.NEVER
    actions = ("merge",)
    readonly_fields = ("current_poster", "community_id", "ratings", "mean", "edited")
    fieldsets = (
        (None, {"fields": ("namesake", "title", "year", "other_titles")}),
        ("Details", {"fields": ("runtime", "genres", "languages")}),
        ("About", {"fields": ("overview", "overview_source", "directors", "cast", "tags")}),
        ("Poster", {"fields": ("current_poster", "new_poster", "remove_poster")}),
        ("Outside ids", {"fields": ("imdb_id", "tmdb_id")}),
        ("In the community set", {"fields": readonly_fields[1:], "classes": ["collapse"]}),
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

    def save_model(self, request: HttpRequest, obj: Film, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if form.namesakes:
            messages.warning(request, f"The catalogue also has {numbered(form.namesakes)}.")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list who has rated each film, and the reasons that members were shown."""
        _, counts, forbidden, protected = super().get_deleted_objects(objs, request)
        in_the_way = ["Members' opinions. Merge the film instead."] if protected else []
        if ratings := sum(film.rating_count for film in objs):
            counts["community ratings"] = ratings
        lost = (
            "with its details, its poster and its log entries, flagged or not. A merge keeps them."
        )
        return [f"{film}, {lost}" for film in objs], counts, forbidden, in_the_way

    def has_merge_permission(self, request: HttpRequest) -> bool:
        return self.has_change_permission(request) and self.has_delete_permission(request)

    @admin.action(description="Merge selected films", permissions=["merge"])
    def merge(self, request: HttpRequest, queryset: QuerySet[Film]) -> HttpResponse | None:
        films = list(queryset.order_by("-rating_count", "pk")[: MOST_MERGED + 1])
        if [str(film.pk) for film in films] == [request.POST.get("kept")]:
            messages.success(request, f"They have been merged into {films[0]} already.")
            return None
        if not 2 <= len(films) <= MOST_MERGED:
            messages.error(request, f"Select 2 to {MOST_MERGED} entries for the same film.")
            return None
        if kept := next((film for film in films if str(film.pk) == request.POST.get("kept")), None):
            try:
                with transaction.atomic():
                    for film in (film for film in films if film != kept):
                        merge_films(duplicate_id=film.pk, kept_id=kept.pk)
                        self.log_change(request, kept, f"Merged {film} into it.")
            except MergeError as error:
                messages.error(request, str(error))
            else:
                messages.success(request, f"Merged {len(films)} entries into {kept}.")
            return None
        context = {
            **self.admin_site.each_context(request),
            "title": "Merge films",
            "films": films,
            "ids_differ": len({film.imdb_id for film in films} - {None}) > 1,
        }
        return render(request, "admin/catalog/merge.html", context)

    @admin.display(description="now")
    def current_poster(self, film: Film) -> str:
        return poster_image(film.poster) or "A title card"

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
class CommunitySetAdmin(ReadOnlyAdmin):
    """For reading only: an import is what replaces the set."""

    list_display = ("name", "rating_count", "rater_count", "film_count", "imported_at")
    fields = (*list_display, "original_scale", "credit")
