"""Choosing a meeting room, and saying truly whether it was got."""

import re
import time
from collections.abc import Iterator
from datetime import datetime

from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from connectors.feishu import calendar, rooms
from connectors.feishu.rooms import Room
from skills.builtin.office_ops.feishu import asking_feishu, listed
from skills.kit import SkillError

ANY = re.compile(r"(?:任意|随便|任何|要|是|any(?: room)?|yes)(?:一?[个间])?(?:会议室)?|会议室", re.IGNORECASE)
# Each costs a call.
MOST_ASKED = 20
PAUSES = (0, 1, 2)


def free_rooms(start: datetime, end: datetime, seats: int, words: str = "") -> Iterator[Room]:
    """The smallest first."""
    with asking_feishu():
        fitting = [each for each in _called(words) if each.seats >= seats]
        for room in sorted(fitting, key=lambda room: (room.seats, room.name))[:MOST_ASKED]:
            if is_free(room.room_id, start, end):
                yield room


def is_free(room_id: str, start: datetime, end: datetime) -> bool:
    return not any(since < end and start < until for since, until in calendar.room_busy_times(room_id, start, end))


def choose(words: str, start: datetime, end: datetime, seats: int) -> Room:
    if room := next(free_rooms(start, end, seats, words), None):
        return room
    message = _("I found no room that fits “%(words)s”, has %(seats)d seats and is free then. /rooms lists free ones.")
    raise SkillError(message % {"words": words, "seats": seats})


def answer_of(calendar_id: str, event_id: str, room_id: str, name: str) -> str:
    """Feishu takes the invitation first, and the room accepts or declines a moment later."""
    for pause in PAUSES:
        time.sleep(pause)
        try:
            guests = calendar.guests_of(calendar_id, event_id)
        except ServiceError:
            break
        match next((each.answer for each in guests if each.room_id == room_id), ""):
            case "accept":
                return _("Room: %(name)s") % {"name": name}
            case "decline":
                return _("%(name)s turned the booking down, so the meeting has no room.") % {"name": name}
    return _("I have asked for %(name)s, but it has not accepted yet. Please check in the calendar.") % {"name": name}


def _called(words: str) -> list[Room]:
    everything, wanted = rooms.in_use(), words.strip().lower()
    if not wanted or ANY.fullmatch(wanted):
        return everything
    exact = [each for each in everything if each.name.lower() == wanted]
    if found := exact or [each for each in everything if wanted.removesuffix("会议室") in each.name.lower()]:
        return found
    known = listed(each.name for each in everything[:MOST_ASKED]) or "-"
    raise SkillError(_("I know no room called “%(words)s”. There are: %(known)s") % {"words": words, "known": known})
