import pytest
from django.test import Client

from accounts.models import ApiToken


class Api:
    def __init__(self, secret):
        self.client = Client(
            enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"}
        )

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def send(self, method, path, **body):
        return getattr(self.client, method)(
            f"/api/v1/{path}", body, content_type="application/json"
        )

    def films(self, path, **query):
        return self.get(path, **query).json()["films"]


@pytest.fixture
def api(member, catalogue):
    return Api(ApiToken(member=member, label="tests", may_write=True).issue())
