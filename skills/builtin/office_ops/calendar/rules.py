import re
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from people.models import Person
from people.worktime import Span
from skills.builtin.office_ops.calendar import booked, rooms
from skills.builtin.office_ops.calendar.availability import MOST_PEOPLE, not_free
from skills.builtin.office_ops.calendar.meeting import plan_meeting
from skills.builtin.office_ops.feishu import asking_feishu, listed
from skills.hooks import Review
from skills.kit import SkillError
from skills.models import Run
from skills.trust import is_steered

WHEN = r"(?P<when>[今明后]天|[本这下]周[一二三四五六日]?|周[一二三四五六日])"
AGENDA = re.compile(rf"(?:看看|[看查]一?下)?(?:我的?)?{WHEN}?(?:的|有什么|有哪些)(?:日程|会议?)(?:安排)?[?？。]?")
MOVING = re.compile(r"(?:请|帮我)?把(?P<which>\S{0,30}会议?)(?:改|挪|推迟|提前)到(?P<start>[^，,。]{1,20}?)[吧。]?")
CANCELLING = re.compile(r"(?:请|帮我)?(?:取消(?P<which>\S{0,30}会议?)|把(?P<first>\S{0,30}会议?)取消掉?)[吧。]?")


def review(run: Run) -> Review:
    match run.shortcut:
        case "book_meeting":
            return _booking(run)
        case "move_meeting":
            return _moving(run)
        case "cancel_meeting":
            return Review(True, str(booked.find(run, run.args["which"])))
        case "book_room":
            meeting = booked.find(run, run.args["which"])
            room = booked.room_for(meeting, run.args["room"])
            return Review(is_steered(run), f"{meeting}\n" + _("Room: %(name)s") % {"name": room.name})
    return Review()


def _booking(run: Run) -> Review:
    meeting = plan_meeting(run, **run.args)
    lines = [_("The meeting is at %(time)s.") % {"time": meeting.time}]
    if meeting.room:
        lines.append(_("Room: %(name)s") % {"name": meeting.room.name})
    lines += _clashes(meeting.people, [(meeting.start, meeting.end)])
    return Review(len(meeting.people) > 1 or is_steered(run), "\n".join(lines))


def _moving(run: Run) -> Review:
    meeting = booked.find(run, run.args["which"])
    start, end = booked.new_span(run, meeting, run.args["start"], run.args["minutes"])
    if (start, end) == (meeting.start, meeting.end):
        raise SkillError(_("The meeting is at %(time)s.") % {"time": meeting.time})
    new = booked.beyond(meeting, (start, end))
    with asking_feishu():
        if taken := [
            room.name for room in meeting.rooms if not all(rooms.is_free(room.room_id, *each) for each in new)
        ]:
            raise SkillError(_("%(name)s is taken then, so I have not moved the meeting.") % {"name": listed(taken)})
    lines = [str(meeting), _("New time: %(time)s") % {"time": replace(meeting, start=start, end=end).time}]
    lines += _clashes(meeting.people()[:MOST_PEOPLE], new)
    return Review(meeting.has_others(run.person) or is_steered(run), "\n".join(lines))


def _clashes(people: list[Person], spans: list[Span]) -> list[str]:
    taken = dict.fromkeys(person for span in spans for person in not_free(people, *span))
    return [_("Busy or not at work then: %(names)s") % {"names": listed(taken)}] if taken else []


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    if match := AGENDA.fullmatch(text.strip()):
        return "my_agenda", {"when": match["when"] or ""}
    if match := MOVING.fullmatch(text.strip()):
        return "move_meeting", match.groupdict()
    match = CANCELLING.fullmatch(text.strip())
    return ("cancel_meeting", {"which": match["which"] or match["first"]}) if match else None
