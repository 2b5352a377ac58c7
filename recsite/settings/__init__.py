"""Settings, fed by the environment. docs/configuration.md lists every variable."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from celery.schedules import crontab
from csp.constants import NONE, SELF
from django.core.checks import run_checks
from environ import Env

from recsite.settings import checks
from recsite.settings.sign_in import *  # noqa: F403

if _errors := run_checks(tags=["environment"]):
    raise SystemExit("\n".join(error.msg for error in _errors))

env = Env()
# Unescaped, a secret that begins with "$" would be read as the name of another variable.
env.ENVIRON = {name: value.replace("$", r"\$") for name, value in checks.variables().items()}
env.escape_proxy = True

BASE_DIR, MATINEE_HOME = checks.BASE_DIR, checks.home()
ASSETS_DIR = BASE_DIR / "recsite" / "assets" if checks.IS_WHEEL else BASE_DIR
COMMAND = "matinee" if checks.IS_WHEEL else "manage.py"

_secret = MATINEE_HOME / "secret-key"
if "SECRET_KEY" not in env and not _secret.exists():
    with tempfile.NamedTemporaryFile(dir=MATINEE_HOME) as _draft, suppress(FileExistsError):
        Path(_draft.name).write_text(secrets.token_urlsafe(50))
        # Unlike a rename, a link never replaces: processes that start together agree.
        os.link(_draft.name, _secret)
SECRET_KEY = env.str("SECRET_KEY", "") or _secret.read_text().strip()
DEBUG = env.bool("MATINEE_DEBUG", False)
TIME_ZONE = env.str("MATINEE_TIME_ZONE", "UTC")

HOLD_BACK_PERCENT = env.int("MATINEE_HOLD_BACK_PERCENT", 10)
KEPT_MODELS = env.int("MATINEE_KEPT_MODELS", 5)
EXPLANATION_LOG_DAYS = env.int("MATINEE_LOG_DAYS", 90)
WEB_WORKERS = env.int("MATINEE_WEB_WORKERS", 2)

# Address. An http address is served directly; an https one has a proxy in front.

_site = env.url("MATINEE_URL", None)
_direct = _site if _site and _site.scheme == "http" else None
_loopback = ["localhost", "127.0.0.1", "[::1]"]
_host = _site.netloc.lower().removesuffix(f":{_site.port}") if _site else "127.0.0.1"
ALLOWED_HOSTS = _loopback if _host in _loopback else [*_loopback, _host]

PORT = env.int("PORT", (_direct.port or 80) if _direct else 8000)
BIND = env.str("MATINEE_BIND", "0.0.0.0" if _direct and _host not in _loopback else "127.0.0.1")
SITE_URL = f"{_site.scheme}://{_site.netloc.lower()}" if _site else f"http://127.0.0.1:{PORT}"
MATINEE_URL = SITE_URL if _site else ""
CSRF_TRUSTED_ORIGINS = [SITE_URL]

if _site and not _direct:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = _site.netloc
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    # Browsers then refuse these cookies from a neighbouring subdomain.
    SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "__Host-sessionid", "__Host-csrftoken"
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Joining browsers' preload list takes months to undo, so it is for a domain's owner to ask.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

# X-Forwarded-For is believed only as far back as there are proxies to vouch for it.
ALLAUTH_TRUSTED_PROXY_COUNT = env.int("MATINEE_PROXIES", 1 if _site and not _direct else 0)

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# Ways in

SIGNUP = env.str("MATINEE_SIGNUP", "open").lower()
OIDC_URL = env.str("OIDC_URL", "").rstrip("/")
OIDC_NAME = env.str("OIDC_NAME", "single sign-on") if OIDC_URL else ""
OIDC_ADMITS = env.bool("OIDC_ADMITS", False)
_client = {
    "provider_id": "sso",
    "name": OIDC_NAME,
    "client_id": env.str("OIDC_CLIENT_ID", ""),
    "secret": env.str("OIDC_CLIENT_SECRET", ""),
    "settings": {"server_url": OIDC_URL, "oauth_pkce_enabled": True},
}
SOCIALACCOUNT_PROVIDERS = {
    "openid_connect": {
        "provider_class": "accounts.oidc.Provider",
        "APPS": [_client] if OIDC_URL else [],
    }
}

# Django

INSTALLED_APPS = [
    "recsite",
    "recommender",
    "accounts",
    "catalog",
    "jobs",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "csp",
    "django_htmx",
    "ninja",
    "template_partials",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "recsite.middleware.health.probes",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "accounts.middleware.private_by_default",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "recsite.middleware.audit.log_requests",
    "recsite.middleware.body_limit.limit_body",
]
ROOT_URLCONF = "recsite.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    },
    # Only for lists of cards, which are too slow in Django's own templates.
    {"BACKEND": "django.template.backends.jinja2.Jinja2", "DIRS": [ASSETS_DIR / "templates"]},
]
AUTH_USER_MODEL = "accounts.Member"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Database

_database: dict[str, Any]
if "DATABASE_URL" in env:
    _database = env.db_url("DATABASE_URL")
    _database["OPTIONS"] = {"connect_timeout": 10} | _database.get("OPTIONS", {})
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": MATINEE_HOME / "matinee.sqlite3",
        "OPTIONS": {
            # A deferred transaction that turns into a write fails at once instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # FULL, so that a tap that was acknowledged survives a power cut.
            # `recsite.ops.database.checkpoint` takes the place of automatic checkpoints.
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
                "PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit=67108864"
            ),
        },
    }
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

# Files

MEDIA_ROOT = MATINEE_HOME / "files"
# Everything under here can be rebuilt, and belongs to this host alone.
CACHE_ROOT = MATINEE_HOME / "cache"
# Numba keeps compiled loops here when it may not write beside the code.
os.environ.setdefault("XDG_CACHE_HOME", str(CACHE_ROOT))
STATIC_ROOT = CACHE_ROOT / "static"
STATIC_ROOT.mkdir(parents=True, exist_ok=True)
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "recsite.backends.static_storage.StaticStorage"},
}

FILES_ON_S3 = "S3_URL" in env
if _s3 := env.url("S3_URL", None):
    STORAGES["default"] = {
        "BACKEND": "recsite.backends.s3_storage.BucketStorage",
        "OPTIONS": {
            "endpoint_url": f"{_s3.scheme}://{_s3.netloc.rpartition('@')[2]}",
            "access_key": unquote(_s3.username),
            "secret_key": unquote(_s3.password),
            "bucket_name": _s3.path.strip("/"),
            "region_name": env.str("S3_REGION", "us-east-1"),
        },
    }

# Broker and cache. Login throttling counts in the cache, so all processes must share it.

_host_cache = {
    "BACKEND": "recsite.backends.cache.HostCache",
    "LOCATION": CACHE_ROOT / "django",
}
CACHES: dict[str, dict[str, Any]] = {"default": _host_cache, "host": _host_cache}
BROKER_FILE: Path | None = None
if _redis := env.url("REDIS_URL", None):
    CELERY_BROKER_URL = _redis.geturl()
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {
        # Other programs, even other Celery apps, may use the same Redis database.
        "global_keyprefix": "matinee:broker:",
        "socket_connect_timeout": 2,
        "socket_keepalive": True,
    }
    if _redis.scheme == "rediss":
        # Kombu would otherwise accept any certificate.
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required"}
    # A busy worker must leave the next message to one that is free.
    CELERY_WORKER_DISABLE_PREFETCH = True
    CACHES["default"] = {
        "BACKEND": "recsite.backends.cache.SharedCache",
        "LOCATION": _redis.geturl(),
        "KEY_PREFIX": "matinee:cache",
        "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 2},
    }
else:
    BROKER_FILE = CACHE_ROOT / "broker.sqlite3"
    CELERY_BROKER_URL = f"sqla+sqlite:///{BROKER_FILE}"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"connect_args": {"timeout": 30}}

CELERY_TIMEZONE = TIME_ZONE
CELERY_TASK_DEFAULT_QUEUE = "short"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_SOFT_TIME_LIMIT = 600
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60
CELERY_BEAT_SCHEDULE_FILENAME = str(CACHE_ROOT / "beat-schedule")
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": schedule, "options": {"expires": expires}}
    for task, schedule, expires in [
        ("jobs.tasks.sweep", 30, 30),
        ("catalog.tasks.refresh_search_index", 300, 300),
        ("catalog.tasks.keep_current", crontab(minute=40), 3000),
        ("recommender.tasks.retrain_if_changed", crontab(hour=3, minute=0), 12 * 3600),
        ("recommender.tasks.prune_explanation_log", crontab(hour=2, minute=30), 12 * 3600),
        ("recsite.tasks.tidy", crontab(minute=15), 3000),
    ]
}

# Mail

MAIL_CONFIGURED = "EMAIL_URL" in env
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", f"matinee@{_site.hostname if _site else 'localhost'}")
if _mail := env.url("EMAIL_URL", None):
    globals().update(env.email_url("EMAIL_URL"))
    EMAIL_BACKEND = "recsite.backends.mail.QueueingBackend"
    EMAIL_PORT = _mail.port or {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}[_mail.scheme]

# Logging

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "recsite.backends.log_format.Formatter",
            "format": "%(asctime)s %(levelname)s %(process)d %(name)s: %(message)s",
            "datefmt": "%Y-%m-%d %H:%M:%S",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        # Its advice is to edit ALLOWED_HOSTS. The `wrong_host` page gives the right advice.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        **{
            app: {"level": "INFO"}
            for app in ["accounts", "catalog", "jobs", "recommender", "recsite"]
        },
    },
}
