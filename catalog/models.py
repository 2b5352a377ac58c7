from django.db import models


class Film(models.Model):
    title = models.CharField(max_length=300, help_text="As people say it, without the year.")
    other_titles = models.JSONField(default=list, blank=True)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    genres = models.JSONField(default=list, blank=True)
    overview = models.TextField(blank=True)
    overview_source = models.URLField(max_length=500, blank=True)
    directors = models.JSONField(default=list, blank=True)
    cast = models.JSONField(default=list, blank=True)
    tags = models.JSONField(default=list, blank=True)
    runtime = models.PositiveSmallIntegerField(null=True, blank=True, help_text="In minutes.")
    imdb_id = models.PositiveIntegerField("IMDb number", null=True, blank=True, db_index=True)
    tmdb_id = models.PositiveIntegerField("TMDB number", null=True, blank=True, db_index=True)
    community_id = models.BigIntegerField(
        null=True, blank=True, unique=True, help_text="Its movieId in the current community set."
    )
    rating_count = models.PositiveIntegerField(default=0)
    rating_mean = models.FloatField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title
