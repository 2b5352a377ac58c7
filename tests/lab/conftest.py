from io import StringIO

import pytest
from django.contrib.auth.models import Group
from django.core.management import call_command

from recommender.engine.parts import Blend, Recipe, use
from recommender.engine.recipes import RECIPES
from recommender.lab import sources

# Trains in a blink. Its ridge is far too strong, so that tuning has something to find.
QUICK = Recipe("quick", "Averages", Blend((use("basics"),), use("weighted_sum", ridge=5000.0)))


def silently(stage, fraction=None):
    pass


def run(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), verbosity=0, stdout=output)
    return output.getvalue()


@pytest.fixture(autouse=True)
def _quick_recipe(monkeypatch):
    monkeypatch.setitem(RECIPES, QUICK.name, QUICK)


@pytest.fixture(scope="session")
def source(world_folder):
    return sources.from_files(world_folder)


@pytest.fixture
def reviewer(client, django_user_model):
    member = django_user_model.objects.create_user("reviewer", is_staff=True)
    member.groups.add(Group.objects.get(name="Reviewers"))
    client.force_login(member)
    return client
