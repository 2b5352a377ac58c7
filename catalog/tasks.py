from celery import shared_task

from catalog.search.storage import refresh_index


@shared_task(time_limit=900)
def refresh_search_index() -> None:
    """Fold edited films into the stored index, or rebuild one that has been lost."""
    refresh_index()
