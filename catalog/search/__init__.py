"""Keyword search over the catalogue. It needs no trained model."""

from catalog.search.ranking import Matches, search, suggest

__all__ = ["Matches", "search", "suggest"]
