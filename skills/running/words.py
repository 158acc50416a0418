"""Translation for built-in skills, whose child process has no Django."""

import gettext
import os
import sys
from functools import cache
from pathlib import Path

LANGUAGE_VARIABLE = "QINGHAI_LANGUAGE"
LOCALE = Path(__file__).parent.parent / "locale"


def _(message: str) -> str:
    # A module that a skill shares with its rules.py is also used in the server, where Django knows the language.
    if LANGUAGE_VARIABLE not in os.environ and (django := sys.modules.get("django.utils.translation")):
        return str(django.gettext(message))
    return _catalogue(os.environ.get(LANGUAGE_VARIABLE, "zh")).gettext(message)


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation("django", LOCALE, ["zh_Hans" if language.startswith("zh") else language], fallback=True)
