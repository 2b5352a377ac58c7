"""The one reader of tables, which takes them as people really save them."""

from catalog.tables import kinds
from catalog.tables.errors import BadInput, Source, reading, refuse
from catalog.tables.layout import Column
from catalog.tables.reader import read_table

__all__ = ["BadInput", "Column", "Source", "kinds", "read_table", "reading", "refuse"]
