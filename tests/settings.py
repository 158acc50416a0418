"""The real settings, with a throwaway data folder and nothing pointing at an outside service."""

import atexit
import gc
import os
import shutil
import tempfile

# The ORM makes short-lived objects so fast that collecting at the default rate takes a tenth of the suite's time.
gc.set_threshold(100_000)

home = tempfile.mkdtemp(prefix="qinghai-tests-")
atexit.register(shutil.rmtree, home, ignore_errors=True)
NOWHERE = "http://127.0.0.1:9"
os.environ.update(
    QINGHAI_HOME=home,
    # Tests use PostgreSQL and Redis only when asked to by name, never those in a developer's .env.
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    REDIS_URL="",
    FEISHU_APP_ID="",
    FEISHU_APP_SECRET="",
    FEISHU_BASE_URL=NOWHERE,
    FEISHU_ACCOUNTS_URL=NOWHERE,
    FEISHU_REDIRECT_URI="",
    GITLAB_BASE_URL="",
    GITLAB_TOKEN="",
    TELEGRAM_BOT_TOKEN="",
    TELEGRAM_BASE_URL=NOWHERE,
    OPENAI_BASE_URL=NOWHERE,
    OPENAI_API_KEY="",
    QINGHAI_MODEL="",
    QINGHAI_FALLBACK_MODEL="",
    QINGHAI_FALLBACK_BASE_URL="",
    QINGHAI_SKILL_PATHS="",
    QINGHAI_MCP_CONFIG="",
    QINGHAI_SEARCH_MODEL="",
    EMAIL_URL="",
    QINGHAI_TLS="",
)

from qinghai.settings import *  # noqa: E402, F403
from qinghai.settings import DATABASE_URL, DATABASES  # noqa: E402

if not DATABASE_URL:
    # A file, not memory, so that tests with two connections lock as production does.
    DATABASES["default"]["TEST"] = {"NAME": f"{home}/test.sqlite3"}
    # One test uses more statements than the default 128, so each would parse them all again.
    DATABASES["default"]["OPTIONS"]["cached_statements"] = 2000
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
