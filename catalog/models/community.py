"""The community set, and its films that an admin has merged into others."""

from django.db import models

from catalog.models.films import TITLE_LENGTH, Film


class CommunitySet(models.Model):
    """The outside ratings that the site learns from. There is at most one row."""

    name = models.CharField(max_length=200)
    credit = models.TextField(blank=True, help_text="Who made the set, and on what terms.")
    file = models.FileField(upload_to="community", help_text="The ratings, as Parquet.")
    fingerprint = models.CharField(max_length=64, help_text="SHA-256 of the ratings.")
    rating_count = models.PositiveBigIntegerField("ratings")
    rater_count = models.PositiveIntegerField("raters")
    film_count = models.PositiveIntegerField("films")
    original_scale = models.CharField(max_length=30)
    imported_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> "CommunitySet | None":
        return cls.objects.last()


class Duplicate(models.Model):
    """What is left of a merged film: enough for imports to know it, and not add it again."""

    film = models.ForeignKey(Film, models.CASCADE, related_name="duplicates")
    title = models.CharField(max_length=TITLE_LENGTH)
    year = models.PositiveSmallIntegerField(null=True)
    imdb_id = models.PositiveIntegerField(null=True)
    tmdb_id = models.PositiveIntegerField(null=True)
    # Its ratings in the current set count for `film`.
    community_id = models.BigIntegerField(null=True)
    # The number in its old address, which now leads to `film`.
    former_id = models.BigIntegerField(null=True, db_index=True)

    def __str__(self) -> str:
        return self.title
