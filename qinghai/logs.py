"""Log lines that can be handed to anyone: they hold no secret, and nothing that a person wrote."""

import logging
import os
import re
import traceback
from copy import copy
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote

from django.conf import settings
from pythonjsonlogger.json import JsonFormatter

HIDDEN = "[hidden]"
OUR_PACKAGES = (
    "connectors",
    "people",
    "facts",
    "concerns",
    "outreach",
    "skills",
    "operations",
    "console",
    "qinghai",
    "sandbox",
    "stages",
)

SECRET_NAME = re.compile(r"^(QINGHAI|FEISHU|GITLAB|TELEGRAM|OPENAI|SECRET)_(\w+_)?(SECRET|TOKEN|KEY)$")
# Anything shorter would also hide parts of ordinary words.
SHORTEST_SECRET = 6
CREDENTIALS = [
    # The password in an address, the query of one (the long connection's ticket), a Telegram bot's path, a header.
    re.compile(r"(://[^\s:/@]*:)[^\s/]+(?=@)"),
    re.compile(r"(\?)[\w.%-]+=[^\s'\")]*"),
    re.compile(r"(/bot)\d+(?::|%3A)[\w-]+"),
    re.compile(r"\b((?:Bearer|Token|Basic) )[\w.~+/=-]{16,}"),
]
# The text of any other error may quote what it choked on: a row, a prompt, a message.
ERRORS_THAT_QUOTE_NOBODY = {
    "builtins.OSError",
    "builtins.ImportError",
    "builtins.AttributeError",
    "builtins.NameError",
    "connectors.errors.ServiceError",
    "connectors.llm.errors.ModelError",
    "django.db.utils.OperationalError",
    "django.db.utils.InterfaceError",
}


def redact(text: str) -> str:
    for secret in _secrets():
        text = text.replace(secret, HIDDEN)
    for pattern in CREDENTIALS:
        text = pattern.sub(rf"\1{HIDDEN}", text)
    return text


def _secrets() -> list[str]:
    names = [name for name in {*dir(settings), *os.environ} if SECRET_NAME.match(name)]
    found = {str(getattr(settings, name, None) or os.environ.get(name, "")) for name in names}
    for address in (settings.DATABASE_URL, settings.REDIS_URL, settings.EMAIL_URL):
        if password := re.search(r"://[^:/@]*:(.+)@", address):
            found |= {password[1], unquote(password[1])}
    return sorted((each for each in found if len(each) >= SHORTEST_SECRET), key=len, reverse=True)


def describe(error: BaseException) -> str:
    kinds = {f"{kind.__module__}.{kind.__name__}" for kind in type(error).__mro__}
    return f"{type(error).__name__}: {error}" if kinds & ERRORS_THAT_QUOTE_NOBODY else type(error).__name__


def _trace(error: BaseException | None) -> str:
    """The error and its causes, first cause first."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.insert(0, error)
        error = error.__cause__ or error.__context__
    return "\n".join("".join(traceback.format_tb(each.__traceback__)) + describe(each) for each in chain)


def _fields(record: logging.LogRecord) -> dict[str, str]:
    """Only these: libraries attach whole requests and a task's arguments as extras."""
    error = record.exc_info[1] if record.exc_info else None
    fields = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "message": redact(_message(record, error)),
    }
    return fields | ({"error": type(error).__name__, "traceback": redact(_trace(error))} if error else {})


def _message(record: logging.LogRecord, error: BaseException | None) -> str:
    record = copy(record)
    if isinstance(record.args, dict) and error:
        # Celery has made text of the error already.
        record.args = record.args | dict.fromkeys(["exc", "traceback"], describe(error))
    elif isinstance(record.args, tuple) and not record.name.startswith(OUR_PACKAGES):
        record.args = tuple(describe(each) if isinstance(each, BaseException) else each for each in record.args)
    try:
        message = record.getMessage()
    except (TypeError, ValueError, KeyError):
        # The logging module would report this slip with all the arguments in it.
        message = str(record.msg)
    return message.replace(repr(error), describe(error)) if error else message


class Json(JsonFormatter):
    def format(self, record: logging.LogRecord) -> str:
        return self.serialize_log_record(_fields(record))


class Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        line = "{time} {level} {logger} {message}".format(**fields)
        return f"{line}\n{fields['traceback']}" if "traceback" in fields else line


def _drop(record: logging.LogRecord) -> bool:
    return False


def configuration(level: str, form: str) -> dict[str, Any]:
    """Other people's libraries stay at WARNING or above: below it they log addresses, frames and prompts."""
    number = logging.getLevelNamesMapping()[level]
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"json": {"()": Json, "json_ensure_ascii": False}, "text": {"()": Text}},
        "filters": {"outage": {"()": "qinghai.outage_log.Outage"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": form, "filters": ["outage"]}},
        "root": {"handlers": ["stderr"], "level": max(number, logging.WARNING)},
        "loggers": {
            **{name: {"level": number} for name in OUR_PACKAGES},
            "celery.app.trace": {"level": max(number, logging.INFO)},
            # It warns whenever a request waits for a thread, however briefly.
            "waitress.queue": {"level": "ERROR"},
            # Feishu's SDK prints through a handler of its own, past ours. We log what its calls come to.
            "Lark": {"filters": [_drop]},
        },
    }
