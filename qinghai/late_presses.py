"""Feishu waits three seconds for the answer to a press, and never sends one again.

So a press that the database cannot take in time is kept in a file, and goes to the inbox once it can.
"""

import json
import logging
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError
from django.utils import translation
from django.utils.translation import gettext as _

from outreach import channels
from outreach.channels.base import Pressed
from people.directory import resolve_person_by_channel
from qinghai import intake
from stages.patience import waiting_at_most

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 1.5
UNAVAILABLE = (OperationalError, InterfaceError)


def is_press(envelope: dict[str, Any]) -> bool:
    match envelope:
        case {"header": {"event_type": "card.action.trigger"}}:
            return True
    return False


def receive_in_time(envelope: dict[str, Any]) -> dict[str, Any] | None:
    """`intake.receive_feishu_event`. Any other event may simply fail, as Feishu sends it again."""
    if not is_press(envelope):
        return intake.receive_feishu_event(envelope)
    try:
        with waiting_at_most(PATIENCE_SECONDS):
            return intake.receive_feishu_event(envelope)
    except UNAVAILABLE:
        return _answer_without_the_database(envelope)


def _answer_without_the_database(envelope: dict[str, Any]) -> dict[str, Any] | None:
    feishu, person = channels.named("feishu"), None
    press = feishu.parse(envelope)
    assert isinstance(press, Pressed)
    with suppress(Error):
        person = resolve_person_by_channel(feishu.name, press.account)
    with translation.override(person.language if person else settings.LANGUAGE_CODE):
        try:
            _set_aside(envelope)
        except OSError:
            log.exception("A press could be kept neither in the database nor in a file")
            return feishu.acknowledge(press, _("I could not save that. Please press again later."), True, None)
        return feishu.acknowledge(press, _("Got it. I will update the card shortly."), False, None)


def _set_aside(envelope: dict[str, Any]) -> None:
    envelope["header"].pop("token", None)
    _folder().mkdir(mode=0o700, exist_ok=True)
    new = _folder() / f"{time.time_ns()}-{uuid4().hex}.new"
    try:
        with new.open("w", encoding="ascii") as file:
            json.dump(envelope, file)
            file.flush()
            os.fsync(file.fileno())
        new.replace(new.with_suffix(".json"))
    finally:
        new.unlink(missing_ok=True)


def waiting() -> list[Path]:
    """Oldest first."""
    return sorted(_folder().glob("*.json"))


def store_waiting() -> None:
    """Safe in several processes at once, since a press is stored under its own id."""
    feishu = channels.named("feishu")
    for path in waiting():
        with suppress(FileNotFoundError):
            if isinstance(press := feishu.parse(json.loads(path.read_bytes())), Pressed):
                intake.leave_to_a_worker(feishu, press)
            path.unlink()


def _folder() -> Path:
    return Path(settings.QINGHAI_HOME, "presses")
