"""Parts for admin lists over tables too large to scan on every click."""

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.functional import cached_property
from django.utils.text import capfirst

RECENT_ROWS = 20_000


class CappedPaginator(Paginator):
    """Stops counting at a number of rows that nobody would page through."""

    cap = 10_000
    object_list: QuerySet

    @cached_property
    def count(self) -> int:
        return self.object_list.order_by().values("pk")[: self.cap].count()

    @property
    def is_capped(self) -> bool:
        return self.count == self.cap


def recent_values_filter(column: str, heading: str, label: str = "{}") -> type[admin.ListFilter]:
    """A filter that offers the values found in the newest rows."""

    class RecentValuesFilter(admin.SimpleListFilter):
        title = heading
        parameter_name = column

        def lookups(
            self, request: HttpRequest, model_admin: admin.ModelAdmin
        ) -> list[tuple[str, str]]:
            rows = model_admin.model._default_manager
            recent = rows.filter(pk__in=rows.order_by("-pk").values("pk")[:RECENT_ROWS])
            values = recent.values_list(column, flat=True).order_by(column).distinct()
            return [
                (value, capfirst(label.format(value).replace("_", " ")))
                for value in values
                if value
            ]

        def has_output(self) -> bool:
            # Admin ignores a filter with nothing to offer, even one that the address names.
            return bool(self.lookup_choices or self.value())

        def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
            try:
                return queryset.filter(**{column: self.value()}) if self.value() else queryset
            except ValueError as error:
                raise IncorrectLookupParameters(error) from error

    return RecentValuesFilter
