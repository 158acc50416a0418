"""What a child process is told of the machine that it runs on."""

import os
from pathlib import Path

from django.conf import settings

from skills.running.words import LANGUAGE_VARIABLE

# A list of what may pass, because nobody can list every name that a secret might have.
PASSED_ON = {
    *("PATH", "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "TZ", "LANG", "LANGUAGE"),
    *("LD_LIBRARY_PATH", "MPLCONFIGDIR"),
    *("LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_MONETARY", "LC_NUMERIC", "LC_TIME"),
    *("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "SSL_CERT_DIR", "SSL_CERT_FILE"),
    *("DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "DBUS_SESSION_BUS_ADDRESS"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP", "OS", "COMPUTERNAME", "PSMODULEPATH"),
    *("USERNAME", "USERDOMAIN", "USERPROFILE", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA"),
    *("PROGRAMFILES", "PROGRAMFILES(X86)", "COMMONPROGRAMFILES", "PROCESSOR_ARCHITECTURE", "NUMBER_OF_PROCESSORS"),
}


def environment(language: str) -> dict[str, str]:
    passed = {name: value for name, value in os.environ.items() if name in PASSED_ON}
    # Without a home to keep it in, matplotlib would spend seconds on its list of fonts for every chart.
    if not os.access(passed.get("HOME") or passed.get("USERPROFILE", ""), os.W_OK):
        passed.setdefault("MPLCONFIGDIR", str(settings.QINGHAI_HOME / "matplotlib"))
    return passed | {LANGUAGE_VARIABLE: language}


def own_places() -> dict[str, list[str]]:
    skill_folders = [*settings.QINGHAI_SKILL_PATHS, settings.QINGHAI_HOME / "skills"]
    return {"protected": protected_paths(), "skill_folders": list(map(str, skill_folders))}


def protected_paths() -> list[str]:
    """Qinghai's own data and secrets, which no allowed folder opens up."""
    paths: list[Path | str] = [settings.QINGHAI_HOME, Path.cwd() / ".env"]
    paths += filter(None, [settings.QINGHAI_MCP_CONFIG])
    database = settings.DATABASES["default"]
    if database["ENGINE"].endswith("sqlite3"):
        paths += [f"{database['NAME']}{ending}" for ending in ("", "-wal", "-shm", "-journal")]
    return [os.path.realpath(path) for path in paths]
