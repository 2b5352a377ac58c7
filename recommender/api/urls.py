from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError
from ninja.openapi.docs import Swagger

from recommender.api import films, opinions
from recommender.api.auth import MemberThrottle, PersonalToken

DESCRIPTION = """
A member's picks, search, similar films, opinions and watchlist.

[Make a token](/account/tokens/) and send it as `Authorization: Bearer TOKEN`. To call the API from
this page, paste it under **Authorize**. The calls are real.

| Error | Cause, which the body's `detail` also gives |
| --- | --- |
| 401 | The token is missing, wrong or revoked. |
| 403 | The token may only read. |
| 404 | There is no such film, or no such operation. |
| 400, 422 | The body is not JSON, or a value is not allowed. Nothing was changed. |
| 429 | You made more than 600 calls in a minute. |
"""

throttle = MemberThrottle("600/m")
api = NinjaAPI(
    title="Matinee",
    version="1",
    description=DESCRIPTION,
    urls_namespace="api",
    auth=PersonalToken(),
    throttle=throttle,
    docs=Swagger({"tryItOutEnabled": True}),
)
api.add_router("", films.router)
api.add_router("", opinions.router)


@api.exception_handler(AuthenticationError)
def refuse(request: HttpRequest, error: Exception) -> HttpResponse:
    detail = "Send a token from your account page, as the header Authorization: Bearer TOKEN."
    response = api.create_response(request, {"detail": detail}, status=HTTPStatus.UNAUTHORIZED)
    response["WWW-Authenticate"] = "Bearer"
    return response


@csrf_exempt
def unknown(request: HttpRequest, rest: str) -> HttpResponse:
    """A script has no use for the site's own page for a wrong address."""
    detail = f"There is no such operation. They are listed at {reverse('api:openapi-view')}."
    return api.create_response(request, {"detail": detail}, status=HTTPStatus.NOT_FOUND)


urlpatterns = [
    path("api/v1/", api.urls),
    path("api/v1/<path:rest>", unknown, name="unknown_operation"),
]
