"""Trying each service that is configured, and no other."""

from collections.abc import Callable, Iterator

import redis
from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection
from pydantic import BaseModel

from connectors import llm
from connectors.errors import ServiceError
from connectors.feishu import scopes
from connectors.feishu.transport import call_bare
from facts.models import Source
from operations import storage
from operations.checkup import has_feishu
from operations.clock import skew_warning
from operations.doctor.verdicts import Verdict, fault, note, ok

REDIS_SECONDS = 3
MODEL_SECONDS = 30
BOT_IS_ON = 2
GRANT = "Add them in Feishu's developer console, and publish a new version of the app."
FREE_SPACE = "Free some space. Work goes on by itself afterwards."


class Ready(BaseModel):
    ready: bool


def database(prepare: Callable[[], None]) -> Iterator[Verdict]:
    is_sqlite = connection.vendor == "sqlite"
    try:
        prepare()
    except (CommandError, DatabaseError) as error:
        for_sqlite = (
            "Check the data folder's disk and owner. If the file is damaged, move it away and restore a backup."
        )
        yield fault(error, for_sqlite if is_sqlite else "Start PostgreSQL, or correct DATABASE_URL.")
        return
    if cause := storage.why_unwritable(at_once=True):
        yield fault(
            f"Nothing can be stored: {cause}.", FREE_SPACE if "disk" in cause else "Mend that, and run this again."
        )
        return
    yield ok(f"{connection.display_name}, {connection.settings_dict['NAME']}, up to date.")
    if warning := storage.low_space_warning():
        yield note(warning, FREE_SPACE)


def broker() -> Iterator[Verdict]:
    if not settings.REDIS_URL:
        yield ok("In memory, for a single `qinghai run`.")
        return
    waits = {"socket_connect_timeout": REDIS_SECONDS, "socket_timeout": REDIS_SECONDS}
    try:
        with redis.Redis.from_url(settings.REDIS_URL, **waits) as server:
            server.ping()
    except (redis.RedisError, ValueError) as error:
        yield fault(f"Redis does not answer: {error}", "Start Redis, or correct REDIS_URL.")
    else:
        yield ok("Redis answers.")


def feishu() -> Iterator[Verdict]:
    if not has_feishu():
        yield fault("It is not set up, so nothing is sent or received.", "Run `qinghai setup`.")
        return
    try:
        bot = call_bare("GET", "/bot/v3/info").get("bot") or {}
    except ServiceError as error:
        check = "Check FEISHU_APP_ID, FEISHU_APP_SECRET and the app's bot capability"
        yield fault(error, f"{check}, and that this machine reaches {settings.FEISHU_BASE_URL}.")
        return
    if bot.get("activate_status") == BOT_IS_ON:
        yield ok(f"The credentials work, for the bot {bot.get('app_name', '')}.")
    else:
        yield fault("The bot is not switched on.", "Publish a version of the app, and have a Feishu admin approve it.")
    if warning := skew_warning():
        yield fault(warning, "Set the clock, and keep it right with NTP.")
    yield from _scopes()


def _scopes() -> Iterator[Verdict]:
    try:
        held = scopes.granted()
    except ServiceError as error:
        yield note(f"The app's scopes cannot be read: {error}", "Compare them with `qinghai setup --scopes`.")
        return
    watched = set(Source.objects.filter(is_enabled=True).values_list("kind", flat=True))
    unmet = [feature for feature in scopes.FEATURES if feature.lacking(held)]
    needed = [feature for feature in unmet if feature is scopes.ESSENTIAL or feature.source in watched]
    for feature in needed:
        yield fault(f"{feature.name}: the app lacks the scopes {', '.join(feature.lacking(held))}.", GRANT)
    if not needed:
        yield ok("The app has the scopes for cards, replies and every source that is on.")
    if unused := [feature.name for feature in unmet if feature not in needed]:
        yield note(f"These lack scopes: {'; '.join(unused)}.", "If you want one, see `qinghai setup --scopes`.")


def model() -> Iterator[Verdict]:
    if not llm.is_configured():
        yield note("None is set, so messages are plain statements of the facts.", "`qinghai setup` sets one.")
        return
    seconds = min(settings.QINGHAI_MODEL_SECONDS, MODEL_SECONDS)
    try:
        llm.ask("doctor", "This is a test of the connection. Say that you are ready.", "Ready?", Ready, seconds=seconds)
    except llm.OverBudget as error:
        yield fault(error, "Raise QINGHAI_MODEL_DAILY_TOKENS, or wait until tomorrow.")
    except llm.BadAnswer as error:
        yield fault(error, "Choose a model that can answer in JSON, and try it with `qinghai eval`.")
    except llm.ModelError as error:
        words = error.words if isinstance(error, llm.ModelDown) else ""
        yield fault(f"{error} {words}".strip(), "Check OPENAI_BASE_URL, OPENAI_API_KEY and QINGHAI_MODEL.")
    else:
        yield ok(f"{settings.QINGHAI_MODEL} answers.")
