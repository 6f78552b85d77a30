"""Every setting, read from the environment. Importing this writes nothing."""

import sys
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy
from django.utils.translation import to_language
from platformdirs import user_data_path

from mines_project import connections
from mines_project import environment as env
from mines_project.keys import Keyring
from rounds.games import GAMES, LEAST_PAYOUT_CAP, Disabled, Status

django_stubs_ext.monkeypatch()

PROJECT_DIR = Path(__file__).resolve().parent

# The operator's choices; docs/operations.md describes each.

MINES_DATA_DIR = env.folder("MINES_DATA_DIR", default=user_data_path("mines", appauthor=False))
MINES_KEYS = Keyring(MINES_DATA_DIR)
MINES_PUBLIC_URL = env.origin("MINES_PUBLIC_URL")
MINES_PAYOUT_CAP = env.whole_number(
    "MINES_PAYOUT_CAP", default=10_000, least=LEAST_PAYOUT_CAP, most=10**15
)
MINES_SIGNUPS_OPEN = env.choice("MINES_SIGNUPS", ("open", "closed")) == "open"
MINES_RATE_LIMITS = env.choice("MINES_RATE_LIMITS", ("on", "off")) == "on"
MINES_TRUSTED_PROXIES = env.networks("MINES_TRUSTED_PROXIES")
MINES_METRICS_TOKEN = env.matching("MINES_METRICS_TOKEN", r"[ -~]+", "one line of ASCII")
MINES_COOKIE_PREFIX = env.matching(
    "MINES_COOKIE_PREFIX",
    r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}",
    "an ASCII letter or digit, then up to 31 more or - or _, such as club_",
)
MINES_SITE_NAME = env.label("MINES_SITE_NAME") or "Mines"
MINES_TIME_ZONE = env.time_zone("MINES_TIME_ZONE")
MINES_GUESTS = env.choice("MINES_GUESTS", ("on", "off")) == "on"
MINES_CONTEST_HOSTS = env.choice("MINES_CONTEST_HOSTS", ("players", "staff"))
MINES_STAFF_2FA = env.choice("MINES_STAFF_2FA", ("optional", "required"))
MINES_ALERT_URL = env.webhook_url("MINES_ALERT_URL")
MINES_ALERT_MAIL = env.mail_address("MINES_ALERT_MAIL")
REDIS_URL = connections.redis_url()

DATABASES = {
    "default": connections.postgresql_database() or connections.sqlite_database(MINES_DATA_DIR)
}

_public_host = urlsplit(MINES_PUBLIC_URL).hostname

_mail = connections.mail_server()
MINES_MAIL = _mail is not None
if _mail:
    if not MINES_PUBLIC_URL:
        raise ImproperlyConfigured("MINES_MAIL_URL needs MINES_PUBLIC_URL, for links in mail.")
    EMAIL_BACKEND, EMAIL_HOST, EMAIL_PORT = _mail.backend, _mail.host, _mail.port
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail.user, _mail.password
    EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.starttls, _mail.tls
    EMAIL_TIMEOUT = 10
    DEFAULT_FROM_EMAIL = env.mail_address("MINES_MAIL_FROM") or f"mines@{_public_host}"
elif MINES_ALERT_MAIL:
    raise ImproperlyConfigured("MINES_ALERT_MAIL needs MINES_MAIL_URL, a mail server.")


# Security

# There is no setting for this: Django's debug page would show an open round's board.
DEBUG = False
SECRET_KEY = lazy(MINES_KEYS.secret, str)()

# With no public URL, nothing is built from the Host header that could reach anyone else.
_host = _public_host or "*"
ALLOWED_HOSTS = [f"[{_host}]" if ":" in _host else _host]
CSRF_TRUSTED_ORIGINS = [MINES_PUBLIC_URL] if MINES_PUBLIC_URL else []
CSRF_FAILURE_VIEW = "mines_project.web.proxy_errors.csrf_failure"

SESSION_COOKIE_NAME = f"{MINES_COOKIE_PREFIX}sessionid"
CSRF_COOKIE_NAME = f"{MINES_COOKIE_PREFIX}csrftoken"
# In the session, because Django's cookie for them cannot take a prefix.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

_https = MINES_PUBLIC_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_PROXY_SSL_HEADER = ("mines.scheme", "https")  # Set by `web.proxies`, never by a client.
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _https else 0
# On plain HTTP, browsers ignore this header and log an error for it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if _https else None

DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 1024

# `web.middleware` gives these to every reply that does not set its own.
DEFAULT_HEADERS = {
    "Cache-Control": "no-store",  # Balances and boards are for one player at one moment.
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'; object-src 'none'"
    ),
    "X-Frame-Options": "DENY",
}
# The first asks for a middleware to send that last header. The others ask for HSTS on subdomains
# and in browsers' preload lists, which would bind the owner's other sites.
SILENCED_SYSTEM_CHECKS = ["security.W002", "security.W005", "security.W021"]

# Credentials are not allowed, so a page on another origin can use a token and never a cookie.
CORS_ALLOWED_ORIGINS = env.origins("MINES_CORS_ORIGINS")
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_HEADERS = ["authorization", "content-type", "idempotency-key", "prefer", "x-request-id"]
CORS_EXPOSE_HEADERS = [
    "Content-Disposition",
    "Mines-Ignored-Fields",
    "Preference-Applied",
    "Retry-After",
    "X-Request-ID",
]

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["mines_project.accounts.backends.LimitedBackend"]
PASSWORD_HASHERS = ["mines_project.accounts.backends.Argon2"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
ACCOUNT_OF = "mines_project.accounts.authentication.account_of"  # For `web.server.callers`.
LOGIN_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/play/"
LOGOUT_REDIRECT_URL = "/"

# Django

# From the top layer down. A command here takes the place of its namesake in a later app.
INSTALLED_APPS = [
    "mines_project.operations",
    "mines_project.backoffice",
    "mines_project.audit",
    "mines_project.contests.live",
    "mines_project.contests",
    "rounds.sharing",
    "mines_project.statements",
    "mines_project.accounts",
    "mines_project.stafflog",
    "rounds",
    "wallets",
    "mines_project.lib",
    "mines_project.backoffice.admin_config.AuditorsAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "mines_project.operations.probes.probe_middleware",
    "mines_project.web.middleware.RequestMiddleware",
    "mines_project.web.proxy_errors.public_url_middleware",
    "django.middleware.security.SecurityMiddleware",
    "mines_project.web.static_files.StaticFilesMiddleware",
    "mines_project.web.languages.language_middleware",
    "mines_project.operations.gate.GateMiddleware",
    "mines_project.accounts.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "mines_project.accounts.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
if CORS_ALLOWED_ORIGINS:
    MIDDLEWARE.insert(0, "corsheaders.middleware.CorsMiddleware")

ROOT_URLCONF = "mines_project.urls"
WSGI_APPLICATION = "mines_project.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"

LANGUAGE_CODE = "en"
LOCALE_PATHS = [PROJECT_DIR / "locale"]
# A language is offered once it has a folder there. Pages name each in its own words.
_languages = sorted(to_language(each.parent.name) for each in LOCALE_PATHS[0].glob("*/LC_MESSAGES"))
LANGUAGES = [(code, code) for code in (LANGUAGE_CODE, *_languages)]
LANGUAGE_COOKIE_NAME = f"{MINES_COOKIE_PREFIX}language"
LANGUAGE_COOKIE_AGE = 400 * 24 * 3600  # The longest that browsers keep a cookie.

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PROJECT_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "mines_project.context.site",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATIC_ROOT = MINES_DATA_DIR / "mines-static"  # Emptied on upgrades, so nobody else's.
STATICFILES_DIRS = [PROJECT_DIR / "static"]
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.FileSystemFinder",
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "mines_project.web.generated_files.GeneratedFinder",
]
STORAGES = {"staticfiles": {"BACKEND": "mines_project.web.static_files.HashedStorage"}}
# For the plain names. Pages use the hashed ones, which are cached for good.
WHITENOISE_MAX_AGE = 0

# A terminal keeps the start-up message in view; a log collector gets a line for each request.
_log_level = env.choice(
    "MINES_LOG_LEVEL",
    ("debug", "info", "warning", "error"),
    default="warning" if sys.stderr.isatty() else "info",
)
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "mines_project.web.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": _log_level.upper()},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # These quote the path, which may hold a reset token. The request's own line covers them.
        "django.request": {"level": "CRITICAL"},
        "django.security.csrf": {"level": "CRITICAL"},
        # This advises ALLOWED_HOSTS, where `web.proxy_errors` names the operator's setting.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "mines_project.accounts.authentication.BearerAuthentication",
        "mines_project.accounts.authentication.LoginAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["mines_project.lib.rates.ScopeThrottle"],
    "DEFAULT_PARSER_CLASSES": ["mines_project.lib.api.json.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["mines_project.lib.api.json.Renderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "mines_project.lib.api.negotiation.Negotiation",
    "DEFAULT_SCHEMA_CLASS": "mines_project.lib.api.openapi.ProblemSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "mines_project.lib.api.problems.handle",
    "NON_FIELD_ERRORS_KEY": "body",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Mines",
    "DESCRIPTION": "Play Mines with virtual coins, which have no cash value.",
    "VERSION": "1",
    "SERVE_AUTHENTICATION": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "SERVERS": [{"url": MINES_PUBLIC_URL or "/"}],
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "mines_project.lib.api.openapi.describe_defaults",
        "mines_project.lib.api.openapi.share_parameter_enums",
    ],
    # One name for each set of choices, however many fields take it.
    "ENUM_NAME_OVERRIDES": {
        "GameId": list(GAMES),
        "RoundStatus": [status.value for status in Status],
        "ContestFormat": ["solo", "live"],
        "ContestStatus": ["upcoming", "running", "finished"],
        "LiveEnding": ["played", "host", "time", "reseed"],
        "LiveRoundEnding": ["mine", "no_picks", "cleared", "stopped"],
        "DisabledReason": [reason.value for reason in Disabled],
    },
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "ENUM_SUFFIX": "",
}
