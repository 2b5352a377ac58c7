from catalog.admin import films, sources

__all__ = ["films", "sources"]
