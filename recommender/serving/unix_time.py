"""Times as numbers, straight from the database."""

from typing import Any

from django.db.models import FloatField, Func

UNIX_EPOCH = 210_866_760_000_000  # in milliseconds since the Julian period began


class EpochSeconds(Func):
    """A time in Unix seconds, to the millisecond at least. Far cheaper to read than a datetime."""

    template = "EXTRACT(EPOCH FROM %(expressions)s)::double precision"
    output_field = FloatField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        # SQLite's ROUND goes by way of text, which would double the cost.
        milliseconds = "CAST(JULIANDAY(%(expressions)s) * 86400000 + 0.5 AS INTEGER)"
        template = f"({milliseconds} - {UNIX_EPOCH}) / 1000.0"
        return self.as_sql(compiler, connection, template=template, **context)

    def get_db_converters(self, connection: Any) -> list[Any]:
        """Both databases already answer with a float."""
        return []
