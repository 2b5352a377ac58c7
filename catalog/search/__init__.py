"""Keyword search over the catalogue. It needs no trained model."""

from catalog.search.ranking import BEST_KEYWORDS, Matches, search

__all__ = ["BEST_KEYWORDS", "Matches", "search"]
