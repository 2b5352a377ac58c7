"""Parts for admin lists over tables too large to scan more than once a click."""

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ChangeList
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
        # In no order, since the database then reads the table straight through.
        found = list(self.object_list.order_by().values_list("pk", flat=True)[: self.cap])
        if len(found) < self.cap:
            # That is all of them. Looking again, in order, is slowest when they are fewest.
            self.object_list = self.object_list.filter(pk__in=found)
        return len(found)

    @property
    def is_capped(self) -> bool:
        return self.count == self.cap


class CappedList(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        # Admin passes its paginator by when it shows every row.
        if not self.result_list.query.is_sliced:
            self.result_list = self.paginator.object_list


def newest(rows: QuerySet, most: int, *, by: str) -> QuerySet:
    """The last rows by an indexed column, in no order. Unlike a slice, they can be grouped.

    It is a range of that index, which is far quicker to read than a list of ids.
    """
    first_left_out = rows.order_by(f"-{by}").values_list(by, flat=True)[most:].first()
    if first_left_out is not None:
        rows = rows.filter(**{f"{by}__gt": first_left_out})
    return rows.order_by()


def recent_values_filter(column: str, heading: str, label: str = "{}") -> type[admin.ListFilter]:
    """A filter that offers the values found in the newest rows."""

    class RecentValuesFilter(admin.SimpleListFilter):
        title = heading
        parameter_name = column

        def lookups(
            self, request: HttpRequest, model_admin: admin.ModelAdmin
        ) -> list[tuple[str, str]]:
            recent = newest(model_admin.get_queryset(request), RECENT_ROWS, by="pk")
            values = sorted(filter(None, recent.values_list(column, flat=True).distinct()))
            return [(value, capfirst(label.format(value).replace("_", " "))) for value in values]

        def has_output(self) -> bool:
            # Admin ignores a filter with nothing to offer, even one that the address names.
            return bool(self.lookup_choices or self.value())

        def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
            try:
                return queryset.filter(**{column: self.value()}) if self.value() else queryset
            except ValueError as error:
                raise IncorrectLookupParameters(error) from error

    return RecentValuesFilter
