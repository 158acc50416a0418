"""The manual's reference pages, written from the code. `make docs` runs this."""

import ast
import os
import re
from argparse import SUPPRESS
from collections.abc import Iterable, Iterator, Sequence
from datetime import time
from pathlib import Path

import django
from django.apps import apps
from django.core.management import get_commands, load_command_class
from django.core.management.base import BaseCommand
from django.utils import translation

ROOT = Path(__file__).parents[2]
# The functions of qinghai.environment through which the settings read a variable.
READERS = ("text", "count", "switch", "choice", "parsed")
GROUP_OF_VARIABLES = re.compile(r"^# (.+)\n((?:#[A-Z_]+=.*\n)+)", re.MULTILINE)

SETTINGS = """# Settings

`make docs` writes this page from the code.

## Company policy

Edit these under *Company* in `/admin/`, or through the [API](api.md). [Rules](rules.md) explains them.

{policy}

## Variables

These come from the environment, or else from `.env` in the current folder. Empty means the default.
`.env.example` has examples.

{variables}
"""
COMMANDS = """# Commands

`make docs` writes this page from the code.

## In the chat

Give values in order, or as `name=value`. `/help COMMAND` shows the optional ones, and `/stop` ends your requests.
Scheduling anything but your own reminders needs a [skill role](skills-admin.md#give-people-access).

{chat}

## On the server

Run `qinghai COMMAND` in the folder that holds `.env`. `--help` explains the options.

{server}
"""


def pages() -> dict[Path, str]:
    with translation.override("en"):
        return {
            ROOT / "docs/settings.md": SETTINGS.format(policy=_policy(), variables="\n\n".join(_variables())),
            ROOT / "docs/commands.md": COMMANDS.format(chat="\n\n".join(_chat_commands()), server=_server_commands()),
        }


def variable_defaults() -> dict[str, object]:
    """From the source, because the loaded settings hold this machine's values."""
    found = {}
    for call in ast.walk(ast.parse((ROOT / "qinghai/settings.py").read_text(encoding="utf-8"))):
        if isinstance(call, ast.Call) and (reader := getattr(call.func, "id", "")) in READERS:
            name, *default = map(ast.literal_eval, call.args[:2])
            found[name] = default[0] if default else False if reader == "switch" else ""
    return found


def _variables() -> Iterator[str]:
    defaults = variable_defaults()
    for section in (ROOT / ".env.example").read_text(encoding="utf-8").split("\n## ")[1:]:
        rows = []
        for meaning, lines in GROUP_OF_VARIABLES.findall(section):
            names = re.findall(r"^#(\w+)=", lines, re.MULTILINE)
            shown = dict.fromkeys(_shown(defaults[name]) for name in names)
            rows.append((", ".join(map(_code, names)), ", ".join(shown), meaning))
        yield f"### {section.splitlines()[0]}\n\n" + _table(("Variable", "Default", "Meaning"), rows)


def _policy() -> str:
    meta, rows = apps.get_model("people.Policy")._meta, []
    for field in sorted([*meta.fields, *meta.many_to_many]):
        if not field.primary_key:
            with translation.override("zh-hans"):
                in_chinese = str(field.verbose_name)
            rows.append((_code(field.name), _shown(field.get_default()), f"{field.verbose_name}<br>{in_chinese}"))
    return _table(("Setting", "Default", "Label"), rows)


def _chat_commands() -> Iterator[str]:
    # These import models, so they wait until Django is set up.
    from skills import library
    from skills.calls.titles import title_of
    from skills.catalog import registry
    from skills.commands.help import FOR_THE_MODEL

    skills = sorted(registry.read_folder(ROOT / "skills/builtin", "builtin").skills, key=lambda skill: skill.name)
    for role, who in (("everyone", "Everyone"), ("user", "With the role `user`"), ("admin", "With the role `admin`")):
        rows = []
        for skill in (each for each in skills if each.role == role):
            short = {action: command for command, action in skill.commands}
            for action in library.load(skill).actions.values():
                if action.name not in FOR_THE_MODEL:
                    required = [each for each in action.parameters if each.is_required]
                    needed = ["COLLEAGUE" if each.is_contact else each.name.upper() for each in required]
                    usage = " ".join([f"/{short.get(action.name, action.name)}", *needed])
                    rows.append((_code(usage), title_of(skill, action)))
        yield _table((who, "Does"), rows)


def _server_commands() -> str:
    common = {action.dest for action in BaseCommand().create_parser("qinghai", "")._actions}
    rows = []
    for name, app in sorted(get_commands().items()):
        if (ROOT / app / "management").is_dir():
            command = load_command_class(app, name)
            own = [each for each in command.create_parser("qinghai", name)._actions if each.dest not in common]
            options = [(each.option_strings or [each.dest.upper()])[-1] for each in own if each.help != SUPPRESS]
            rows.append((_code(" ".join([name, *options])), command.help.partition(". ")[0].rstrip(".")))
    return _table(("Command and options", "Does"), rows)


def _shown(default: object) -> str:
    match default:
        case bool():
            return "on" if default else "off"
        case None | "":
            return "none"
        case time():
            return f"{default:%H:%M}"
        case int() | float():
            return f"{default:.10g}"
        case list():
            return f"{len(default)} phrases, such as {default[0]}"
    return _code(default)


def _code(text: object) -> str:
    return f"`{text}`"


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    top, *body = (f"| {' | '.join(row)} |" for row in (head, *rows))
    return "\n".join([top, "|---" * len(head) + "|", *body])


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "qinghai.settings")
    django.setup()
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
