"""The questions of `qinghai setup`. An empty answer always keeps what is there."""

import re
import sys
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import TypeVar

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from operations.checkup import admins
from operations.naming import people_called, which_of
from people.identity import bootstrap_person
from people.models import Person, Policy
from people.models.layers import Channel
from people.org import sensitive_recipient
from qinghai import environment
from qinghai.asking import ask, ask_secret

T = TypeVar("T")

# For each: the question, what an answer must look like, and that in words.
WORD = r"\S+", "It cannot hold a space."
QUESTIONS = {
    "FEISHU_APP_ID": ("The Feishu app's App ID", *WORD),
    "FEISHU_APP_SECRET": ("Its App Secret", r".+", ""),
    "QINGHAI_MODEL": ("The language model's name, or nothing for plain statements", *WORD),
    "OPENAI_BASE_URL": ("Its OpenAI-compatible address", r"https?://\S+", "It must start with http:// or https://."),
    "OPENAI_API_KEY": ("Its API key", r".+", ""),
    "QINGHAI_HOSTS": (
        "The host name that browsers will use, or nothing for this machine only",
        r"[a-zA-Z0-9.-]+(, ?[a-zA-Z0-9.-]+)*",
        "Give only the name, such as qinghai.example.com.",
    ),
    "QINGHAI_TLS": ("Is a TLS proxy in front of it? on or off", r"(?i)on|off|yes|no", "Type on or off."),
}
SECRETS = {"FEISHU_APP_SECRET", "OPENAI_API_KEY"}
ONLY_WITH = {"OPENAI_BASE_URL": "QINGHAI_MODEL", "OPENAI_API_KEY": "QINGHAI_MODEL", "QINGHAI_TLS": "QINGHAI_HOSTS"}


def _until_valid(attempt: Callable[[], T]) -> T:
    """It ends with the input, since an empty answer is never refused."""
    while True:
        try:
            return attempt()
        except ValidationError as refusal:
            print(*refusal.messages)


def ask_settings() -> dict[str, str]:
    """Returns the variables that the answers change."""
    changes: dict[str, str] = {}
    for name in QUESTIONS:
        if (needed := ONLY_WITH.get(name)) and not changes.get(needed, environment.text(needed)):
            continue
        if (value := _until_valid(partial(_ask_setting, name))) != environment.text(name):
            changes[name] = value
    return changes


def _ask_setting(name: str) -> str:
    (question, form, in_words), present = QUESTIONS[name], environment.text(name)
    if name in SECRETS:
        answer = ask_secret(f"{question} [as it is]" if present else question).strip() or present
    else:
        answer = ask(question, present)
    if answer != present and not (answer.isprintable() and re.fullmatch(form, answer)):
        raise ValidationError(in_words if answer.isprintable() else "It holds a character that cannot be printed.")
    return answer


def make_first_admin() -> str:
    if admin := admins().first():
        return f"{admin} is an admin already."
    name = _until_valid(_ask_username)
    if not (password := _until_valid(_ask_password)):
        return "No admin was made, as no password was given."
    User.objects.create_superuser(name, password=password)
    return f"{name} can log in now."


def _ask_username() -> str:
    usual = (f"admin{number or ''}" for number in count())
    free = next(each for each in usual if not User.objects.filter(username=each).exists())
    name = User.normalize_username(ask("The first admin's user name", free))
    User(username=name).full_clean(exclude=["password"])
    return name


def _ask_password() -> str:
    if password := ask_secret("Their password"):
        validate_password(password)
        if sys.stdin.isatty() and ask_secret("The password again") != password:
            raise ValidationError("The two differ.")
    return password


def choose_sensitive_recipient() -> str:
    print("Talk of pay, dismissal and the like is never followed up. One person is told that it came up.")
    policy = Policy.current()
    present = sensitive_recipient(policy)
    question = f"Who should that be? A full name, or nothing for {present or 'the boss'}"
    if chosen := _until_valid(lambda: _person(ask(question))):
        policy.sensitive_recipient = present = chosen
        policy.save()
    return f"Sensitive topics go to {present or 'the boss, once the org chart has one'}."


def _person(given: str) -> Person | None:
    if not given:
        return None
    found = people_called(given)
    match [person for person in found if not person.has_left]:
        case [person]:
            return person
        case [_, _, *_] as several:
            raise ValidationError(which_of(several))
    if found:
        raise ValidationError(f"{given} has left.")
    if len(given) > 100 or not given.isprintable() or given.startswith("ou_"):
        raise ValidationError("That is not a name.")
    return _until_valid(lambda: _add(given))


def _add(name: str) -> Person:
    open_id = ask(f"{name} is not on record, and will be added. Their Feishu open_id, or nothing to bind it later")
    if not open_id:
        return Person.objects.create(display_name=name)
    if not re.fullmatch(r"ou_\w{1,97}", open_id):
        raise ValidationError("An open_id starts with ou_.")
    if other := people_called(open_id):
        raise ValidationError(f"That is the account of {other[0]}.")
    return bootstrap_person(Channel.FEISHU, open_id, display_name=name)
