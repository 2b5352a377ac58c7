"""Settings, fed by the environment. docs/configuration.md lists every variable."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from celery.schedules import crontab
from csp.constants import NONE, SELF
from environ import Env

from recsite import environment as env
from recsite.settings_accounts import *  # noqa: F403

BASE_DIR = Path(__file__).resolve().parent.parent
MATINEE_HOME = env.folder("MATINEE_HOME", BASE_DIR / "home")
SECRET_KEY = env.secret("SECRET_KEY", MATINEE_HOME / "secret-key")
DEBUG = env.flag("MATINEE_DEBUG")
TIME_ZONE = env.time_zone("MATINEE_TIME_ZONE")

HOLD_BACK_PERCENT = env.number("MATINEE_HOLD_BACK_PERCENT", 10, least=0, most=100)
KEPT_MODELS = env.number("MATINEE_KEPT_MODELS", 5, least=1, most=1000)
EXPLANATION_LOG_DAYS = env.number("MATINEE_LOG_DAYS", 90, least=1, most=36500)
WEB_WORKERS = env.number("MATINEE_WEB_WORKERS", 2, least=1, most=64)

# Address. An http address is served directly; an https one has a proxy in front.

_site = env.site_url("MATINEE_URL")
_direct = _site if _site and _site.scheme == "http" else None
_loopback = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = [*_loopback]
if _site:
    ALLOWED_HOSTS.append(_site.netloc.lower().removesuffix(f":{_site.port}"))

PORT = env.number("PORT", (_direct.port or 80) if _direct else 8000, least=1, most=65535)
BIND = env.text(
    "MATINEE_BIND", "0.0.0.0" if _direct and ALLOWED_HOSTS[-1] not in _loopback else "127.0.0.1"
)
SITE_URL = f"{_site.scheme}://{_site.netloc.lower()}" if _site else f"http://127.0.0.1:{PORT}"
CSRF_TRUSTED_ORIGINS = [SITE_URL]

if _site and not _direct:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    ALLAUTH_TRUSTED_PROXY_COUNT = 1

if DEBUG and _site:
    raise env.BadSetting("MATINEE_DEBUG", "would show secrets to others; unset it or MATINEE_URL")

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

# Django

INSTALLED_APPS = [
    "recsite",
    "recommender",
    "accounts",
    "catalog",
    "jobs",
    "allauth",
    "allauth.account",
    "csp",
    "django_htmx",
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
]
ROOT_URLCONF = "recsite.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
AUTH_USER_MODEL = "accounts.Member"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Database

_database: dict[str, Any]
if _postgres := env.url(
    "DATABASE_URL", {"postgres", "postgresql"}, "postgres://user:password@host:5432/matinee"
):
    if not find_spec("psycopg"):
        raise env.BadSetting("DATABASE_URL", 'needs a driver: pip install -e ".[postgres]"')
    _database = Env.db_url_config(_postgres.geturl())
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": MATINEE_HOME / "matinee.sqlite3",
        "OPTIONS": {
            # A deferred transaction that turns into a write fails at once instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # FULL, so that a tap that was acknowledged survives a power cut.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

# Files

MEDIA_ROOT = MATINEE_HOME / "files"
# Everything under here can be rebuilt, and belongs to this host alone.
CACHE_ROOT = MATINEE_HOME / "cache"
STATIC_ROOT = CACHE_ROOT / "static"
STATIC_ROOT.mkdir(parents=True, exist_ok=True)
STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
WHITENOISE_USE_FINDERS = True
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "recsite.static_storage.StaticStorage"},
}

# Broker and cache. Login throttling counts in the cache, so all processes must share it.

_cache: dict[str, Any]
BROKER_FILE: Path | None = None
if _redis := env.url("REDIS_URL", {"redis", "rediss"}, "redis://localhost:6379/0"):
    CELERY_BROKER_URL = _redis.geturl()
    _cache = {"BACKEND": "django.core.cache.backends.redis.RedisCache"}
    _cache["LOCATION"] = _redis.geturl()
else:
    BROKER_FILE = CACHE_ROOT / "broker.sqlite3"
    CELERY_BROKER_URL = f"sqla+sqlite:///{BROKER_FILE}"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"connect_args": {"timeout": 30}}
    _cache = {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": CACHE_ROOT / "django",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    }
CACHES = {"default": _cache}

CELERY_TIMEZONE = TIME_ZONE
CELERY_TASK_DEFAULT_QUEUE = "short"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_SOFT_TIME_LIMIT = 600
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60
CELERY_BEAT_SCHEDULE_FILENAME = str(CACHE_ROOT / "beat-schedule")
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": schedule, "options": {"expires": expires}}
    for task, schedule, expires in [
        ("jobs.tasks.sweep", 30, 30),
        ("catalog.tasks.refresh_search_index", 300, 300),
        ("recommender.tasks.retrain_if_changed", crontab(hour=3, minute=0), 12 * 3600),
        ("recommender.tasks.prune_explanation_log", crontab(hour=2, minute=30), 12 * 3600),
        ("recsite.tasks.tidy", crontab(minute=15), 3000),
    ]
}

# Mail

_mail = env.url("EMAIL_URL", {"smtp", "smtp+tls", "smtp+ssl"}, "smtp+tls://user:password@host:587")
MAIL_CONFIGURED = _mail is not None
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = env.text("EMAIL_FROM", f"matinee@{_site.hostname if _site else 'localhost'}")
if _mail:
    globals().update(Env.email_url_config(_mail.geturl()))
    EMAIL_PORT = _mail.port or {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}[_mail.scheme]

# Logging

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
            "datefmt": "%Y-%m-%d %H:%M:%S",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        **{app: {"level": "INFO"} for app in ["accounts", "catalog", "jobs", "recommender"]},
    },
}
