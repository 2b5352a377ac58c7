"""Sign-up, sign-in and password settings."""

from typing import Any

from recsite.settings import environment as env

AUTHENTICATION_BACKENDS = [
    # Finds a name as `Member.objects.named` does.
    "django.contrib.auth.backends.ModelBackend",
    # Tells a deactivated member so. Existing sessions name it, too.
    "allauth.account.auth_backends.AuthenticationBackend",
]
_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.UserAttributeSimilarityValidator"},
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.NumericPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60

LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "home"

ACCOUNT_SIGNUP_REDIRECT_URL = "choose_genres"
# A household's site often has no mail server, so nothing may depend on an address.
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Matinee] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
# Sign-up does not say whether an address is a member's.
ACCOUNT_PREVENT_ENUMERATION = "strict"
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_RATE_LIMITS = {"login_failed": "10/m/ip,5/5m/key"}
ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"

SIGNUP = env.text("MATINEE_SIGNUP", "open").lower()
if SIGNUP not in {"open", "invitation", "closed"}:
    raise env.BadSetting("MATINEE_SIGNUP", f"must be open, invitation or closed, not {SIGNUP!r}")

# OpenID Connect

SOCIALACCOUNT_ADAPTER = "accounts.oidc.SocialAccountAdapter"
SOCIALACCOUNT_PROVIDERS: dict[str, Any] = {
    "openid_connect": {"provider_class": "accounts.oidc.Provider"}
}
SOCIALACCOUNT_REQUESTS_TIMEOUT = 10
OIDC_ADMITS = env.flag("OIDC_ADMITS")
OIDC_URL = env.text("OIDC_URL").rstrip("/")
OIDC_NAME = ""
if _issuer := env.url("OIDC_URL", {"http", "https"}, "https://id.example.org/realms/home"):
    # The ID token is trusted because of the connection that it arrives by.
    if _issuer.scheme == "http" and _issuer.hostname not in {"localhost", "127.0.0.1", "::1"}:
        raise env.BadSetting("OIDC_URL", "must begin with https://, unless it is on this host")
    if not env.text("OIDC_CLIENT_ID"):
        raise env.BadSetting("OIDC_CLIENT_ID", "must be set along with OIDC_URL")
    OIDC_NAME = env.text("OIDC_NAME", "single sign-on")
    SOCIALACCOUNT_PROVIDERS["openid_connect"] |= {
        "APPS": [
            {
                "provider_id": "sso",
                "name": OIDC_NAME,
                "client_id": env.text("OIDC_CLIENT_ID"),
                "secret": env.text("OIDC_CLIENT_SECRET"),
                "settings": {
                    "server_url": _issuer.geturl().rstrip("/"),
                    "oauth_pkce_enabled": True,
                },
            }
        ]
    }
elif env.text("OIDC_CLIENT_ID"):
    raise env.BadSetting("OIDC_URL", "must be set along with OIDC_CLIENT_ID")
