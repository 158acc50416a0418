"""Running the product where it cannot touch the user's database, broker or Feishu app."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def run_apart(command: str, *arguments: str) -> None:
    """Run it again with `--isolated`. Settings are read once in a process, so a new database takes a new one."""
    with TemporaryDirectory(prefix=f"qinghai-{command}-") as home:
        line = [sys.executable, "-m", "django", command, "--isolated", *arguments]
        if status := subprocess.call(line, env=isolated_environment(Path(home))):
            sys.exit(status)


def isolated_environment(home: Path) -> dict[str, str]:
    """An empty variable also overrides `.env`. The model's settings are left as they are."""
    return os.environ | {
        "QINGHAI_HOME": str(home),
        "DJANGO_SETTINGS_MODULE": "qinghai.settings",
        "DATABASE_URL": "",
        "REDIS_URL": "",
        "FEISHU_APP_ID": "",
        "FEISHU_APP_SECRET": "",
        "FEISHU_BASE_URL": "http://127.0.0.1:9",
        "FEISHU_REDIRECT_URI": "",
        "GITLAB_BASE_URL": "",
        "GITLAB_TOKEN": "",
        "TELEGRAM_BOT_TOKEN": "",
        "EMAIL_URL": "",
        "QINGHAI_TLS": "",
        "no_proxy": unproxied_hosts(),
    }


def unproxied_hosts() -> str:
    """The stand-ins are on loopback, where the user's proxy cannot reach them."""
    return ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy") or os.environ.get("NO_PROXY")]))
