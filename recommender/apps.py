from typing import Any

from django.apps import AppConfig
from django.apps import apps as installed_apps
from django.apps.registry import Apps
from django.conf import settings
from django.db.models.signals import post_migrate, pre_delete

from catalog import signals

REVIEWERS = "Reviewers"


class RecommenderConfig(AppConfig):
    name = "recommender"
    verbose_name = "Recommendations"

    def ready(self) -> None:
        from recommender.serving.explanation_log import combine_entries
        from recommender.training.forgetting import mark_runs
        from recommender.training.scheduling import retrain_on_new_community

        post_migrate.connect(create_reviewers, sender=self)
        signals.merging_films.connect(combine_entries)
        signals.community_changed.connect(retrain_on_new_community)
        pre_delete.connect(mark_runs, sender=settings.AUTH_USER_MODEL)


def create_reviewers(
    app_config: AppConfig, using: str, apps: Apps = installed_apps, **kwargs: Any
) -> None:
    """Makes the group once; what an admin changes in it afterwards stays."""
    from django.contrib.auth.management import create_permissions
    from django.contrib.auth.models import Group, Permission

    try:
        apps.get_model("recommender", "Explanation")
        apps.get_model("auth", "Group")
    except LookupError:
        return  # Only some apps were migrated.
    # Django's own receiver, which makes the permissions, runs after this one.
    create_permissions(app_config, verbosity=0, using=using)
    group, created = Group.objects.using(using).get_or_create(name=REVIEWERS)
    if created:
        group.permissions.set(
            Permission.objects.using(using).filter(
                content_type__app_label="recommender",
                codename__in=["view_explanation", "flag_explanation"],
            )
        )
