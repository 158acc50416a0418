"""Reading people's calendars, and booking meetings in the app's own."""

import html
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from connectors.errors import MaybeTaken, ServiceError
from connectors.feishu.reading import read, read_all
from connectors.feishu.transport import call
from connectors.feishu.writing import write

CALENDARS = "/calendar/v4/calendars"
READERS = ("reader", "writer", "owner")
# Not found, and deleted.
GONE = (193001, 193003)


@dataclass(frozen=True)
class Event:
    """One that lasts whole days has dates, and its `end` is the day after the last."""

    start: datetime | date
    end: datetime | date
    title: str = ""
    place: str = ""


@dataclass(frozen=True)
class Guest:
    """A person has an open_id and a room a room_id. A group or an outside address has neither."""

    open_id: str
    room_id: str
    name: str
    # needs_action, accept, tentative or decline.
    answer: str


def busy_times(open_id: str, first: datetime, last: datetime) -> list[tuple[datetime, datetime]]:
    return _busy({"user_id": open_id}, first, last)


def room_busy_times(room_id: str, first: datetime, last: datetime) -> list[tuple[datetime, datetime]]:
    return _busy({"room_id": room_id}, first, last)


def _busy(whose: dict[str, str], first: datetime, last: datetime) -> list[tuple[datetime, datetime]]:
    body = {**whose, "time_min": first.isoformat("T", "seconds"), "time_max": last.isoformat("T", "seconds")}
    rows = read("/calendar/v4/freebusy/list", body=body, is_polling=False).get("freebusy_list") or []
    try:
        return [(datetime.fromisoformat(row["start_time"]), datetime.fromisoformat(row["end_time"])) for row in rows]
    except (KeyError, TypeError, ValueError) as error:
        raise MaybeTaken("Feishu's busy times could not be read") from error


def events_of(open_id: str, first: datetime, last: datetime) -> list[Event] | None:
    """None if the person's calendar shows the app only when they are busy, as it does unless they share it."""
    match read(f"{CALENDARS}/primarys", body={"user_ids": [open_id]}, is_polling=False):
        case {"calendars": [{"calendar": {"calendar_id": str(calendar_id), "role": role}}]} if role in READERS:
            query = {"start_time": _seconds(first), "end_time": _seconds(last)}
            rows = read(f"{CALENDARS}/{calendar_id}/events/instance_view", query, is_polling=False).get("items") or []
        case _:
            return None
    try:
        return [_event(row) for row in rows if row.get("status") != "cancelled"]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise MaybeTaken("Feishu's events could not be read") from error


def own_calendar() -> str:
    match read(f"{CALENDARS}/primary", body={}, is_polling=False):
        case {"calendars": [{"calendar": {"calendar_id": str(calendar_id)}}, *_]}:
            return calendar_id
    raise MaybeTaken("Feishu's answer named no calendar")


def add_event(calendar_id: str, key: str, title: str, start: datetime, end: datetime, place: str, notes: str) -> str:
    """Returns its id. Nobody sees it until they are invited."""
    body: dict[str, Any] = {
        "summary": title,
        # Feishu reads HTML here.
        "description": html.escape(notes, quote=False),
        **_times(start, end),
        # The app is the organiser, so with anything less no person could ever move the meeting.
        "attendee_ability": "can_modify_event",
        **({"location": {"name": place}} if place else {}),
    }
    match write("POST", f"{CALENDARS}/{calendar_id}/events", body, {"idempotency_key": key}):
        case {"event": {"event_id": str(event_id)}}:
            return event_id
    raise MaybeTaken("Feishu's answer held no event")


def invite(calendar_id: str, event_id: str, open_ids: Collection[str], room_id: str = "", booker: str = "") -> None:
    """`booker` is the open_id of whom the room shows as its contact."""
    attendees = [{"type": "user", "user_id": open_id} for open_id in open_ids]
    if room_id:
        attendees.append({"type": "resource", "room_id": room_id, "operate_id": booker})
    # It takes no key, and whether a repeat notifies people again is not documented. So there is none.
    call("POST", f"{CALENDARS}/{calendar_id}/events/{event_id}/attendees", body={"attendees": attendees})


def event_of(calendar_id: str, event_id: str) -> Event | None:
    """None if it has been cancelled."""
    try:
        row = read(f"{CALENDARS}/{calendar_id}/events/{event_id}", is_polling=False)["event"]
        return None if row.get("status") == "cancelled" else _event(row)
    except ServiceError as error:
        if error.code in GONE:
            return None
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise MaybeTaken("Feishu's event could not be read") from error


def guests_of(calendar_id: str, event_id: str) -> list[Guest]:
    rows = read_all(f"{CALENDARS}/{calendar_id}/events/{event_id}/attendees", 100, is_polling=False)
    return [
        Guest(*(str(row.get(key) or "") for key in ("user_id", "room_id", "display_name", "rsvp_status")))
        for row in rows
        if isinstance(row, dict) and row.get("rsvp_status") != "removed"
    ]


def move_event(calendar_id: str, event_id: str, start: datetime, end: datetime) -> None:
    """Like an invitation, this and cancelling notify the guests, and so are tried only once."""
    call("PATCH", f"{CALENDARS}/{calendar_id}/events/{event_id}", body=_times(start, end) | {"need_notification": True})


def cancel_event(calendar_id: str, event_id: str) -> None:
    call("DELETE", f"{CALENDARS}/{calendar_id}/events/{event_id}", query={"need_notification": "true"})


def _times(start: datetime, end: datetime) -> dict[str, Any]:
    return {
        "start_time": {"timestamp": _seconds(start), "timezone": str(start.tzinfo)},
        "end_time": {"timestamp": _seconds(end), "timezone": str(end.tzinfo)},
    }


def _seconds(moment: datetime) -> str:
    return str(int(moment.timestamp()))


def _event(row: dict[str, Any]) -> Event:
    place = (row.get("location") or {}).get("name")
    return Event(_time(row["start_time"]), _time(row["end_time"]), str(row.get("summary") or ""), str(place or ""))


def _time(info: dict[str, Any]) -> datetime | date:
    return date.fromisoformat(info["date"]) if info.get("date") else datetime.fromtimestamp(int(info["timestamp"]), UTC)
