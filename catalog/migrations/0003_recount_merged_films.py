"""Format version 1 added up merged films' ratings, and so counted a rater of both twice."""

from typing import Any

from django.db import migrations


def recount(apps: Any, schema_editor: Any) -> None:
    films = apps.get_model("catalog", "Film").objects
    community = apps.get_model("catalog", "CommunitySet").objects.first()
    merged = films.filter(rating_count__gt=0, duplicates__community_id__isnull=False).distinct()
    if not (community and merged and community.file.storage.exists(community.file.name)):
        return
    from catalog.community import joint_summary  # here, since /readyz loads every migration

    for film in merged:
        movie_ids = [film.community_id, *film.duplicates.values_list("community_id", flat=True)]
        summary = joint_summary(community, [each for each in movie_ids if each is not None])
        films.filter(pk=film.pk).update(**summary)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0002_import_consent")]

    operations = [migrations.RunPython(recount)]
