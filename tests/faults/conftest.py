import pytest

from tests.faults.helpers import LIGHT
from tests.servers import running_site
from tests.visitors import first_admin


@pytest.fixture(scope="package")
def _default_site():
    with running_site(**LIGHT, MATINEE_PROXIES=1) as site:
        admin = first_admin(site)
        site.wait_for_training()
        yield admin


@pytest.fixture
def admin(_default_site):
    """The admin of one default site. Each test leaves it working, and no tap of theirs lost."""
    admin, site = _default_site, _default_site.site
    seen = len(site.output)
    admin.rate(1, 5)
    yield admin
    print(site.output[seen:])
    assert admin.has_lost_nothing()
    assert site.query("PRAGMA integrity_check") == [("ok",)]
    site.wait_for_training()


@pytest.fixture
def site(admin):
    return admin.site
