from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError

from recommender.api import films, opinions
from recommender.api.auth import MemberThrottle, PersonalToken
from recommender.api.reference import Reference

throttle = MemberThrottle("600/m")
api = NinjaAPI(
    title="Matinee",
    version="1",
    description="A member's picks, search, similar films, opinions and watchlist.",
    urls_namespace="api",
    auth=PersonalToken(),
    throttle=throttle,
    docs=Reference(),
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
