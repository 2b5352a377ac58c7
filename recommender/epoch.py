"""Times as numbers, straight from the database."""

from typing import Any

from django.db.models import FloatField, Func


class EpochSeconds(Func):
    """A time in Unix seconds, to the millisecond at least. Far cheaper to read than a datetime."""

    template = "EXTRACT(EPOCH FROM %(expressions)s)::double precision"
    output_field = FloatField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "ROUND((JULIANDAY(%(expressions)s) - 2440587.5) * 86400, 3)"
        return self.as_sql(compiler, connection, template=template, **context)

    def get_db_converters(self, connection: Any) -> list[Any]:
        """Both databases already answer with a float."""
        return []
