"""Settings come from the environment, or from a `.env` file in the current folder. See docs/settings.md."""

import json
import os
from datetime import timedelta
from pathlib import Path
from typing import Any

import environ
from celery.schedules import crontab
from django.utils.translation import gettext_lazy as _

from qinghai import environment, logs
from qinghai.environment import choice, count, parsed, switch, text
from qinghai.home import secret_key

BASE_DIR = Path(__file__).resolve().parent.parent

environment.load(Path.cwd() / ".env")

QINGHAI_HOME = Path(text("QINGHAI_HOME", "~/.qinghai")).expanduser().resolve()
QINGHAI_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)

SECRET_KEY = text("QINGHAI_SECRET_KEY") or secret_key(QINGHAI_HOME)
# Apart from the secret key, because backups hold that one.
QINGHAI_DATA_KEY = text("QINGHAI_DATA_KEY") or secret_key(QINGHAI_HOME, "data_key")
QINGHAI_HOSTS = text("QINGHAI_HOSTS").replace(",", " ").split()
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *QINGHAI_HOSTS]
CSRF_TRUSTED_ORIGINS = [f"https://{host}" for host in ALLOWED_HOSTS]

QINGHAI_TLS = switch("QINGHAI_TLS")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = QINGHAI_TLS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if QINGHAI_TLS else 0
# Probes and Prometheus come straight to the process.
SECURE_REDIRECT_EXEMPT = [r"^(healthz|metrics)$"]
# The web server drops these headers unless it is told that a proxy writes them.
WAITRESS_PROXY: dict[str, Any] = (
    {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-proto x-forwarded-for"} if QINGHAI_TLS else {}
)

QINGHAI_API_RATE = count("QINGHAI_API_RATE", 3000)
QINGHAI_WEBHOOK_RATE = count("QINGHAI_WEBHOOK_RATE", 6000)
QINGHAI_METRICS_TOKEN = text("QINGHAI_METRICS_TOKEN")
QINGHAI_KEEP_TEXT_DAYS = count("QINGHAI_KEEP_TEXT_DAYS", 365)
QINGHAI_KEEP_EVENTS_DAYS = count("QINGHAI_KEEP_EVENTS_DAYS", 30)

FEISHU_APP_ID = text("FEISHU_APP_ID")
FEISHU_APP_SECRET = text("FEISHU_APP_SECRET")
FEISHU_BASE_URL = text("FEISHU_BASE_URL", "https://open.feishu.cn").rstrip("/")
FEISHU_ACCOUNTS_URL = text("FEISHU_ACCOUNTS_URL", "https://accounts.feishu.cn").rstrip("/")
FEISHU_REDIRECT_URI = text("FEISHU_REDIRECT_URI")
FEISHU_EVENTS = text("FEISHU_EVENTS", "websocket")
FEISHU_ENCRYPT_KEY = text("FEISHU_ENCRYPT_KEY")
FEISHU_VERIFICATION_TOKEN = text("FEISHU_VERIFICATION_TOKEN")
FEISHU_MONTHLY_POLLS = count("FEISHU_MONTHLY_POLLS", 8000)

GITLAB_BASE_URL = text("GITLAB_BASE_URL").rstrip("/")
GITLAB_TOKEN = text("GITLAB_TOKEN")
GITLAB_WEBHOOK_TOKEN = text("GITLAB_WEBHOOK_TOKEN")
GITLAB_SIGNING_TOKEN = text("GITLAB_SIGNING_TOKEN")

TELEGRAM_BOT_TOKEN = text("TELEGRAM_BOT_TOKEN")
TELEGRAM_BASE_URL = text("TELEGRAM_BASE_URL", "https://api.telegram.org").rstrip("/")

OPENAI_BASE_URL = text("OPENAI_BASE_URL")
OPENAI_API_KEY = text("OPENAI_API_KEY")
QINGHAI_BOSS_NAME = text("QINGHAI_BOSS_NAME")
QINGHAI_BOSS_OPEN_ID = text("QINGHAI_BOSS_OPEN_ID")
QINGHAI_MODEL = text("QINGHAI_MODEL")
QINGHAI_MODEL_SECONDS = parsed("QINGHAI_MODEL_SECONDS", 60.0, float, "a number")
QINGHAI_MODEL_DAILY_TOKENS = count("QINGHAI_MODEL_DAILY_TOKENS", 2_000_000)
QINGHAI_MODEL_EXTRA_BODY: dict[str, Any] = parsed("QINGHAI_MODEL_EXTRA_BODY", {}, json.loads, "JSON")
QINGHAI_MODEL_JSON_SCHEMA = choice("QINGHAI_MODEL_JSON_SCHEMA", "auto", "on", "off")
QINGHAI_STREAM_ANSWERS = switch("QINGHAI_STREAM_ANSWERS")
QINGHAI_VISION_MODEL = text("QINGHAI_VISION_MODEL")
QINGHAI_FALLBACK_MODEL = text("QINGHAI_FALLBACK_MODEL")
QINGHAI_FALLBACK_BASE_URL = text("QINGHAI_FALLBACK_BASE_URL")
QINGHAI_FALLBACK_API_KEY = text("QINGHAI_FALLBACK_API_KEY")

QINGHAI_SKILL_PATHS = [
    Path(each).expanduser().resolve() for each in text("QINGHAI_SKILL_PATHS").split(os.pathsep) if each
]
QINGHAI_MCP_CONFIG = Path(text("QINGHAI_MCP_CONFIG")).expanduser().resolve() if text("QINGHAI_MCP_CONFIG") else None
QINGHAI_SEARCH_MODEL = Path(text("QINGHAI_SEARCH_MODEL") or QINGHAI_HOME / "search-model").expanduser().resolve()
EMAIL_URL = text("EMAIL_URL")
EMAIL_FROM = text("EMAIL_FROM")

DATABASE_URL = text("DATABASE_URL")
if DATABASE_URL:
    DATABASES = {"default": environ.Env.db_url_config(DATABASE_URL) | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": QINGHAI_HOME / "qinghai.sqlite3"}}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # SQLite has no row locks. Taking the write lock as each transaction begins gives the same guarantees.
    DATABASES["default"] |= {"ENGINE": "stages.queued_sqlite3", "CONN_MAX_AGE": 60}
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        # Without the second, what was erased, or has since been encrypted, could stay in the file's free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
    }
else:
    # Or a host that drops packets would hold a command for minutes.
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = text("REDIS_URL")
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
# A nudge gets one short try. The sweep makes up for it.
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"max_retries": 0, "socket_connect_timeout": 0.5, "socket_timeout": 0.5}
    if REDIS_URL
    else {"polling_interval": 0.05}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# A worker serves both, unless it is told to serve only one.
CELERY_TASK_QUEUES = {"celery": {"routing_key": "celery"}, "urgent": {"exchange": "urgent", "routing_key": "urgent"}}
CELERY_RESULT_EXPIRES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# No limit: a worker on threads that reaches one stops fetching for seconds at a time.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_TIMEZONE = "Asia/Shanghai"
# Ticks expire, so that a worker that comes back after a long stop does not run every one it missed.
CELERY_BEAT_SCHEDULE = {
    "scan": {"task": "qinghai.scan", "schedule": 30 * 60, "options": {"expire_seconds": 30 * 60}},
    "audit": {"task": "qinghai.audit", "schedule": 15 * 60, "options": {"expire_seconds": 15 * 60}},
    "machines": {"task": "skills.take_reports", "schedule": 60, "options": {"expire_seconds": 60}},
    "mcp": {"task": "skills.list_mcp_tools", "schedule": 60, "options": {"expire_seconds": 60}},
    # By the clock, because an interval starts anew with each restart.
    "retention": {"task": "qinghai.retention", "schedule": crontab(hour=3, minute=30)},
    "sweep": {"task": "qinghai.sweep", "schedule": 5, "kwargs": {"scheduled": True}, "options": {"expire_seconds": 60}},
}

INSTALLED_APPS = [
    "console",
    "unfold.apps.BasicAppConfig",
    "console.admin_app.Admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "simple_history",
    "django_celery_beat",
    "rest_framework",
    "rest_framework.authtoken",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "stages",
    "connectors",
    "people",
    "facts",
    "concerns",
    "outreach",
    "skills",
    "operations",
    "qinghai",
    "sandbox",
]
MIDDLEWARE = [
    "qinghai.rates.limit_rates",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "console.language.chosen_language",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "simple_history.middleware.HistoryRequestMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "qinghai.urls"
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
                "console.navigation.frame",
            ]
        },
    }
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]

SILENCED_SYSTEM_CHECKS = [
    # Lock-outs go by name alone, as explained below.
    "axes.W006",
    # For twenty seconds a day, Django takes a default working hour for a call of now() that was meant to be a function.
    "fields.W161",
    # Joining the browsers' HSTS preload list binds a whole domain for years, which is for its owner to decide.
    "security.W021",
]

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By name alone: behind a proxy or an office router everyone has the same address.
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "console/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

REST_FRAMEWORK = {"DEFAULT_SCHEMA_CLASS": "console.api.openapi.SchemaWithFaults"}
SPECTACULAR_SETTINGS = {
    "TITLE": "Qinghai",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "GET_LIB_DOC_EXCLUDES": "console.api.openapi.base_classes",
    # The default hook is left out: it names each enum after its field, and many fields here are called `status`.
    "POSTPROCESSING_HOOKS": ["console.api.openapi.add_healthz"],
}

UNFOLD = {
    "SITE_TITLE": _("Qinghai"),
    "SITE_HEADER": _("Qinghai"),
    "SITE_ICON": "/static/console/icon.svg",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/console/icon.svg"}],
    "STYLES": ["/static/console/admin.css"],
    "THEME": "light",
    "SHOW_LANGUAGES": True,
    "SIDEBAR": {"navigation": "console.navigation.sidebar"},
    "COLORS": {"primary": {"100": "#ccfbf1", "400": "#2dd4bf", "500": "#0d9488", "600": "#0f766e", "700": "#115e59"}},
}

# Served straight from the installed packages, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "zh-hans"
LANGUAGES = [("zh-hans", "简体中文"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [BASE_DIR / "console" / "locale"]
TIME_ZONE = "Asia/Shanghai"
USE_TZ = True

LOGGING = logs.configuration(
    choice("QINGHAI_LOG_LEVEL", "WARNING", "DEBUG", "INFO", "ERROR", "CRITICAL"),
    choice("QINGHAI_LOG_FORMAT", "json", "text"),
)
