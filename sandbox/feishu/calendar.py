"""People's calendars, and the app's own."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from uuid import uuid4

from sandbox.feishu.cards import is_user
from sandbox.feishu.refusal import Refusal
from sandbox.feishu.service import Service
from sandbox.feishu.tenant import BOT_ID
from sandbox.feishu.web import Reply, Request

DOMAIN = "@group.calendar.feishu.cn"
ROOM = "omm_"


@dataclass
class Event:
    """Given dates, it lasts whole days and leaves its people free. `people` are open_ids."""

    title: str
    start: datetime | date
    end: datetime | date
    people: list[str] = field(default_factory=list)
    place: str = ""
    description: str = ""
    is_cancelled: bool = False
    # Each room's answer, by its name.
    rooms: dict[str, str] = field(default_factory=dict)

    def overlaps(self, first: datetime, last: datetime) -> bool:
        return _moment(self.start) < last and first < _moment(self.end)

    def attendees(self) -> list[dict[str, str]]:
        return [{"type": "user", "user_id": each, "rsvp_status": "needs_action"} for each in self.people] + [
            {"type": "resource", "room_id": ROOM + name, "display_name": name, "rsvp_status": answer}
            for name, answer in self.rooms.items()
        ]

    def instance(self) -> dict[str, Any]:
        return {
            "summary": self.title,
            "start_time": _time_info(self.start),
            "end_time": _time_info(self.end),
            "location": {"name": self.place},
            "status": "cancelled" if self.is_cancelled else "confirmed",
        }


class Calendars(Service):
    paths = ("/open-apis/calendar/", "/open-apis/vc/")

    def __init__(self) -> None:
        super().__init__()
        self.events: dict[str, Event] = {}
        # Those who let the app see more of their calendar than when they are busy.
        self.shared: set[str] = set()
        self.resigned: set[str] = set()
        # The seats of each room, by its name, and what a free one answers when it is invited.
        self.rooms: dict[str, int] = {}
        self.rooms_answer = "accept"

    def add(self, title: str, start: datetime | date, end: datetime | date, *people: str) -> Event:
        return self.events.setdefault(uuid4().hex, Event(title, start, end, list(people)))

    def answer(self, request: Request, body: dict[str, Any]) -> dict[str, Any] | Reply:
        match request.method, *request.path.split("/")[4:]:
            case "POST", "calendars", "primary":
                return {"calendars": [self._primary(BOT_ID)]}
            case "POST", "calendars", "primarys":
                return {"calendars": [self._primary(self._user(each)) for each in body["user_ids"]]}
            case "POST", "freebusy", "list":
                return self._busy(body)
            case "GET", "calendars", calendar_id, "events", "instance_view":
                return self._instances(self._owner(calendar_id, "reader", "owner"), request.query)
            case "POST", "calendars", calendar_id, "events":
                self._owner(calendar_id, "owner")
                return self._create(request.query.get("idempotency_key", uuid4().hex), body)
            case _, "calendars", calendar_id, "events", event_id, *part:
                self._owner(calendar_id, "owner")
                return self._on_event(self._event(event_id), part, request, body)
            case "GET", "rooms":
                rooms = [
                    {"room_id": ROOM + name, "name": name, "capacity": seats} for name, seats in self.rooms.items()
                ]
                return self.page(rooms, request, default=10, most=100, key="rooms")
        return Reply("404 page not found", 404)

    def _on_event(
        self, event: Event, part: list[str], request: Request, body: dict[str, Any]
    ) -> dict[str, Any] | Reply:
        match request.method, *part:
            case ("GET",):
                return {"event": event.instance()}
            case ("PATCH",):
                event.start, event.end = _span(body)
                event.rooms = {name: self._answer_of(name, event) for name in event.rooms}
                return {"event": event.instance()}
            case ("DELETE",):
                event.is_cancelled = True
                return {}
            case "GET", "attendees":
                return self.page(event.attendees(), request, default=20, most=100)
            case "POST", "attendees":
                return self._invite(event, body["attendees"])
        return Reply("404 page not found", 404)

    def _event(self, event_id: str) -> Event:
        if (event := self.events.get(event_id)) is None:
            raise Refusal(193001, "event not found", 404)
        if event.is_cancelled:
            raise Refusal(193003, "event is deleted", 403)
        return event

    def _in_room(self, name: str, first: datetime, last: datetime) -> list[Event]:
        held = [each for each in self.events.values() if each.rooms.get(name) == "accept" and not each.is_cancelled]
        return [each for each in held if each.overlaps(first, last)]

    def _answer_of(self, name: str, event: Event) -> str:
        is_taken = any(each is not event for each in self._in_room(name, _moment(event.start), _moment(event.end)))
        return "decline" if is_taken else self.rooms_answer

    def _role(self, open_id: str) -> str:
        return "owner" if open_id == BOT_ID else "reader" if open_id in self.shared else "free_busy_reader"

    def _primary(self, open_id: str) -> dict[str, Any]:
        calendar = {"calendar_id": f"feishu.cn_{open_id}{DOMAIN}", "type": "primary", "role": self._role(open_id)}
        return {"calendar": calendar, "user_id": open_id}

    def _owner(self, calendar_id: str, *roles: str) -> str:
        open_id = calendar_id.removeprefix("feishu.cn_").removesuffix(DOMAIN)
        if self._role(open_id) not in roles:
            raise Refusal(191002, "no calendar access_role", 403)
        return open_id

    def _user(self, open_id: str) -> str:
        if not is_user(open_id) or open_id in self.resigned:
            raise Refusal(195100, "user is dismiss or not exist in the tenant", 404)
        return open_id

    def _of(self, open_id: str, first: datetime, last: datetime) -> list[Event]:
        return [event for event in self.events.values() if open_id in event.people and event.overlaps(first, last)]

    def _busy(self, body: dict[str, Any]) -> dict[str, Any]:
        first, last = (datetime.fromisoformat(body[key]) for key in ("time_min", "time_max"))
        if not (first.tzinfo and last.tzinfo and timedelta(0) < last - first <= timedelta(days=90)):
            raise Refusal(190002, "invalid parameters in request")
        if "room_id" in body:
            events = self._in_room(body["room_id"].removeprefix(ROOM), first, last)
        else:
            events = self._of(self._user(body["user_id"]), first, last)
        times = [
            {"start_time": event.start.isoformat(), "end_time": event.end.isoformat()}
            for event in events
            if isinstance(event.start, datetime) and not event.is_cancelled
        ]
        return {"freebusy_list": times} if times else {}

    def _instances(self, open_id: str, query: dict[str, str]) -> dict[str, Any]:
        first, last = (datetime.fromtimestamp(int(query[key]), UTC) for key in ("start_time", "end_time"))
        if last - first >= timedelta(days=40):
            raise Refusal(193103, "requested time exceeds the allowed range")
        return {"items": [event.instance() for event in self._of(open_id, first, last)]}

    def _create(self, key: str, body: dict[str, Any]) -> dict[str, Any]:
        start, end = _span(body)
        title, place = body.get("summary", ""), body.get("location", {}).get("name")
        is_place = place is None or 0 < len(place) <= 512
        if not (32 <= len(key) <= 128 and start < end and len(title) <= 1000 and is_place):
            raise Refusal(190002, "invalid parameters in request")
        self.events.setdefault(f"{key}_0", Event(title, start, end, [], place or "", body.get("description", "")))
        return {"event": {"event_id": f"{key}_0"}}

    def _invite(self, event: Event, attendees: list[dict[str, str]]) -> dict[str, Any]:
        invited = [self._user(each["user_id"]) for each in attendees if each["type"] == "user"]
        rooms = [each["room_id"].removeprefix(ROOM) for each in attendees if each["type"] == "resource"]
        event.people = list(dict.fromkeys([*event.people, *invited]))
        event.rooms |= {name: self._answer_of(name, event) for name in rooms}
        return {"attendees": event.attendees()}


def _span(body: dict[str, Any]) -> tuple[datetime, datetime]:
    start, end = (datetime.fromtimestamp(int(body[each]["timestamp"]), UTC) for each in ("start_time", "end_time"))
    return start, end


def _moment(at: datetime | date) -> datetime:
    return at if isinstance(at, datetime) else datetime.combine(at, time(), UTC)


def _time_info(at: datetime | date) -> dict[str, str]:
    return {"timestamp": str(int(at.timestamp()))} if isinstance(at, datetime) else {"date": at.isoformat()}
