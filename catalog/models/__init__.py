from catalog.models.community import CommunitySet, Duplicate
from catalog.models.films import IDENTIFYING, OWN_POSTER, URL_LENGTH, Edition, Film, new_revision
from catalog.models.upkeep import Import, Search, Sources, Update

__all__ = [
    "IDENTIFYING",
    "OWN_POSTER",
    "URL_LENGTH",
    "CommunitySet",
    "Duplicate",
    "Edition",
    "Film",
    "Import",
    "Search",
    "Sources",
    "Update",
    "new_revision",
]
