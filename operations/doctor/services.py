"""Trying each service that is configured, and no other."""

from collections.abc import Callable, Iterator

import redis
from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection

from connectors.errors import ServiceError
from connectors.feishu import scopes
from connectors.feishu.transport import call, call_bare
from facts.models import Source
from operations import storage
from operations.checkup import has_feishu, pulses
from operations.clock import skew_warning
from operations.doctor.verdicts import Verdict, fault, note, ok

REDIS_SECONDS = 3
BOT_IS_ON = 2
FREE_SPACE = "Free some space. Work goes on by itself afterwards."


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
    if settings.FEISHU_EVENTS == "websocket":
        yield from _other_clients()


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
        yield fault(
            f"{feature.name}: the app lacks the scopes {', '.join(feature.lacking(held))}.", to_add(feature.name)
        )
    if not needed:
        yield ok("The app has the scopes for cards, replies and every source that is on.")
    if unused := [feature.name for feature in unmet if feature not in needed]:
        yield note(f"These lack scopes: {'; '.join(unused)}.", "If you want one, run `qinghai setup --add FEATURE`.")


def to_add(feature: str) -> str:
    return f'Run `qinghai setup --add "{feature}"`, or add them in the developer console. Then publish a version.'


def _other_clients() -> Iterator[Verdict]:
    """Feishu gives each event to one client at random, so a laptop with the same credentials takes a share."""
    try:
        connected = int(call("GET", "/event/v1/connection")["online_instance_cnt"])
    except (ServiceError, KeyError, TypeError, ValueError):
        yield note("Feishu does not say how many clients are on the long connection.")
        return
    ours = any(each.last and each.last.name == "listener" and each.last.is_up and not each.has_gap for each in pulses())
    if (others := connected - ours) > 0:
        yield note(
            f"Other clients on the app's long connection: {others}. Each takes a share of the replies and presses.",
            "Unless they are listeners of this install, stop them or give them an app of their own.",
        )
