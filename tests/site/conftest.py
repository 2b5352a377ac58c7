import pytest

from catalog.models import Film


@pytest.fixture
def viewer(client, member, catalogue):
    """A browser in which `member` is logged in, on a site that has films."""
    client.force_login(member)
    return client


@pytest.fixture
def film(catalogue):
    """The most rated action film."""
    return Film.objects.get(community_id=1)
