"""The questions of `qinghai setup`. An empty answer always keeps what is there."""

import json
import re
import sys
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import TypeVar

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from connectors.errors import TryLater
from connectors.llm import presets
from operations.checkup import admins
from operations.naming import people_called, which_of
from people.identity import bootstrap_person
from people.models import Person, Policy
from people.models.layers import Channel
from people.org import sensitive_recipient
from qinghai import environment, feishu_setup
from qinghai.asking import ask, ask_secret

T = TypeVar("T")

NEW, OTHER = "new", "other"
# For each: the question, what an answer must look like, and that in words.
WORD = r"\S+", "It cannot hold a space."
ADDRESS = r"https?://\S+"
PROVIDERS = ", ".join(each.name for each in presets.PRESETS)
QUESTIONS = {
    "FEISHU_APP_ID": (f"The Feishu app's App ID, or “{NEW}” to create one by QR code", *WORD),
    "FEISHU_APP_SECRET": ("Its App Secret", r".+", ""),
    "QINGHAI_MODEL": ("The language model's name, or nothing for plain statements", *WORD),
    "provider": (
        f"Its provider ({PROVIDERS}, {OTHER}), or its address",
        rf"(?i){PROVIDERS.replace(', ', '|')}|{OTHER}|{ADDRESS}",
        "Name one of those, or give an address that starts with http:// or https://.",
    ),
    "OPENAI_BASE_URL": ("Its OpenAI-compatible address", ADDRESS, "It must start with http:// or https://."),
    "OPENAI_API_KEY": ("Its API key", r".+", ""),
    "QINGHAI_HOSTS": (
        "The host name that browsers will use, or nothing for this machine only",
        r"[a-zA-Z0-9.-]+(, ?[a-zA-Z0-9.-]+)*",
        "Give only the name, such as qinghai.example.com.",
    ),
    "QINGHAI_TLS": ("Is a TLS proxy in front of it? on or off", r"(?i)on|off|yes|no", "Type on or off."),
}
SECRETS = {"FEISHU_APP_SECRET", "OPENAI_API_KEY"}


def _until_valid(attempt: Callable[[], T]) -> T:
    """It ends with the input, since an empty answer is never refused."""
    while True:
        try:
            return attempt()
        except ValidationError as refusal:
            print(*refusal.messages)


def ask_for_the_app() -> tuple[dict[str, str], str]:
    """Its variables, and the open_id of its owner if it has just been created."""
    app_id = _ask_for("FEISHU_APP_ID", suggested=NEW)
    while app_id.casefold() == NEW:
        try:
            app = feishu_setup.create_app()
        except TryLater as error:
            print(f"No app was created. {error}")
            app_id = _ask_for("FEISHU_APP_ID")
        else:
            print(f"Created the app {app.settings['FEISHU_APP_ID']}.")
            return app.settings, app.owner
    return {"FEISHU_APP_ID": app_id, "FEISHU_APP_SECRET": _ask_for("FEISHU_APP_SECRET")}, ""


def ask_for_the_model() -> dict[str, str]:
    if not (model := _ask_for("QINGHAI_MODEL")):
        return {}
    old_url, likely = environment.text("OPENAI_BASE_URL"), presets.likely_for(model)
    url = _ask_for("provider", old_url, suggested=likely.name if likely else "")
    if preset := presets.named(url):
        url = preset.base_url
    elif url.casefold() == OTHER:
        url = _ask_for("OPENAI_BASE_URL")
    answers = {"QINGHAI_MODEL": model, "OPENAI_BASE_URL": url, "OPENAI_API_KEY": _ask_for("OPENAI_API_KEY")}
    old_body = json.loads(environment.text("QINGHAI_MODEL_EXTRA_BODY").strip() or "{}")
    if (preset or url != old_url) and (body := presets.moved(old_body, old_url, url)) != old_body:
        answers["QINGHAI_MODEL_EXTRA_BODY"] = json.dumps(body, ensure_ascii=False)
    return answers


def ask_for_the_address() -> dict[str, str]:
    hosts = _ask_for("QINGHAI_HOSTS")
    return {"QINGHAI_HOSTS": hosts, "QINGHAI_TLS": _ask_for("QINGHAI_TLS")} if hosts else {}


def _ask_for(name: str, present: str | None = None, suggested: str = "") -> str:
    """A suggestion is only for someone who can see it. In a script, an empty line must change nothing."""
    present = environment.text(name) if present is None else present
    return _until_valid(partial(_ask_setting, name, present or (suggested if sys.stdin.isatty() else "")))


def _ask_setting(name: str, present: str) -> str:
    question, form, in_words = QUESTIONS[name]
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
