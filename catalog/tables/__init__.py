"""The one reader of delimited files, which takes them as people really save them."""

from catalog.tables import kinds
from catalog.tables.errors import BadInput, Source, reading, refuse
from catalog.tables.header import Column
from catalog.tables.reader import read_table

__all__ = ["BadInput", "Column", "Source", "kinds", "read_table", "reading", "refuse"]
