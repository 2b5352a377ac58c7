from django.db.models import QuerySet


def newest(rows: QuerySet, most: int, *, by: str) -> QuerySet:
    """The last rows by an indexed column, in no order. Unlike a slice, they can be grouped.

    It is a range of that index, which is far quicker to read than a list of ids.
    """
    first_left_out = rows.order_by(f"-{by}").values_list(by, flat=True)[most:].first()
    if first_left_out is not None:
        rows = rows.filter(**{f"{by}__gt": first_left_out})
    return rows.order_by()
