"""Logging in through an OpenID Connect provider."""

import hashlib
import logging
from http import HTTPStatus
from typing import Any

from allauth.account.utils import filter_users_by_email
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView, OAuth2LoginView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts import signup
from accounts.links import absolute_url

logger = logging.getLogger(__name__)


def login(request: HttpRequest, provider_id: str) -> HttpResponse:
    response = _ask_provider(OAuth2LoginView, request, provider_id)
    if not (address := response.get("Location")):
        return response
    # The content security policy lets no form lead to another site, even by redirects.
    context = {"address": address, "provider": settings.OIDC_NAME}
    leaving = render(request, "socialaccount/leaving.html", context)
    leaving["Refresh"] = f"0; url={address}"
    return leaving


def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    return _ask_provider(OAuth2CallbackView, request, provider_id)


def _ask_provider(view: Any, request: HttpRequest, provider_id: str) -> HttpResponse:
    if not settings.OIDC_URL or provider_id != "sso":
        raise Http404
    try:
        return view.adapter_view(OAuth2Adapter(request, provider_id))(request)
    except OSError as error:  # The base class of the errors of allauth's HTTP client.
        logger.warning("The provider at OIDC_URL did not answer properly: %s", error)
        template = "socialaccount/authentication_error.html"
        return render(request, template, {"unreachable": True}, status=HTTPStatus.BAD_GATEWAY)


class OAuth2Adapter(OpenIDConnectOAuth2Adapter):
    def get_callback_url(self, request: HttpRequest, app: Any) -> str:
        return absolute_url(self.get_provider().get_callback_url(), request)


class Provider(OpenIDConnectProvider):
    oauth2_adapter_class = OAuth2Adapter

    def extract_uid(self, data: dict[str, Any]) -> str:
        """A `sub` is unique only within its issuer. The pair is hashed to fit allauth's column."""
        issuer = data.get("id_token", {}).get("iss", settings.OIDC_URL).rstrip("/")
        return hashlib.sha256(f"{issuer} {super().extract_uid(data)}".encode()).hexdigest()


class SocialAccountAdapter(DefaultSocialAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return settings.OIDC_ADMITS or signup.is_open(request)

    def is_auto_signup_allowed(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        """Only an address's proven owner is told that a member has it, and asked if it is them."""
        proven = [address.email for address in sociallogin.email_addresses if address.verified]
        return not any(map(filter_users_by_email, proven))

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> Any:
        if not settings.OIDC_ADMITS:
            signup.admit(request)
        return super().save_user(request, sociallogin, form)

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        error: Any = None,
        exception: Exception | None = None,
        extra_context: Any = None,
    ) -> None:
        logger.warning("A login through OIDC_URL failed: %r", exception or error)
