from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import groupby, islice
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.feishu import calendar
from connectors.feishu.calendar import Event
from people.worktime import DAY, Span
from skills.builtin.office_ops import times
from skills.builtin.office_ops.calendar import booked, rooms
from skills.builtin.office_ops.calendar.availability import common_slots
from skills.builtin.office_ops.calendar.meeting import length_of, plan_meeting, span_of
from skills.builtin.office_ops.feishu import asking_feishu, listed, open_id_of, others, writing_to_feishu
from skills.builtin.office_ops.periods import Period
from skills.kit import ContactId, Result, SkillError
from skills.models import Run

MOST_DAYS = 31
MOST_ROOMS = 8


def my_agenda(run: Run, when: str = "") -> str:
    """The person's own calendar."""
    period, zone = times.near_days(run, when or "today"), ZoneInfo(run.person.timezone)
    first, last = _span(period, zone)
    open_id, lines = open_id_of(run.person), []
    with asking_feishu():
        if (events := calendar.events_of(open_id, first, last)) is None:
            events = [Event(*span) for span in calendar.busy_times(open_id, first, last)]
            lines = [_("Your calendar shows me only when you are busy, so there are no titles.")]
    # Feishu counts whole days in UTC, and so may send one from the day before.
    events = [each for each in events if _at(each.start, zone) < last and first < _at(each.end, zone)]
    if not events:
        return _("I see nothing in your calendar for %(period)s.") % {"period": period}
    events.sort(key=lambda event: _at(event.start, zone))
    return "\n".join([*(_line(event, zone) for event in events), *lines])


def find_free_slots(run: Run, colleagues: list[ContactId], minutes: int = 30, when: str = "") -> str:
    """When the person and these colleagues are all at work and free."""
    period, zone = times.near_days(run, when or "next 7 days"), ZoneInfo(run.person.timezone)
    people, length = [run.person, *others(run.person, colleagues)], length_of(minutes)
    first, last = _span(period, zone)
    if last <= timezone.now():
        raise SkillError(_("%(period)s is past.") % {"period": period})
    slots = [
        (start.astimezone(zone), end.astimezone(zone))
        for start, end in common_slots(people, max(first, timezone.now()), last, length)
    ]
    facts = {"names": listed(people), "minutes": minutes, "period": period}
    if not slots:
        return _("%(names)s have no %(minutes)d minutes free together in %(period)s.") % facts
    days = [
        f"{times.day_words(day)}  {listed(f'{start:%H:%M}–{end:%H:%M}' for start, end in spans)}"
        for day, spans in groupby(slots, lambda slot: slot[0].date())
    ]
    return "\n".join([_("%(names)s are all free for %(minutes)d minutes or more:") % facts, *days])


def book_meeting(
    run: Run,
    title: str,
    start: str,
    colleagues: list[ContactId] | None = None,
    minutes: int = 30,
    place: str = "",
    description: str = "",
    room: str = "",
) -> Result:
    """Book a meeting, and invite the person and these colleagues."""
    meeting = plan_meeting(run, title, start, colleagues, minutes, place, description, room)
    open_ids = [open_id_of(person) for person in meeting.people]
    # An event with nobody in it is on no one's calendar, so only the invitation can leave the outcome open.
    with asking_feishu():
        calendar_id = calendar.own_calendar()
        event_id = calendar.add_event(
            calendar_id, run.key, meeting.title, meeting.start, meeting.end, meeting.place, meeting.notes
        )
    with writing_to_feishu():
        calendar.invite(calendar_id, event_id, open_ids, meeting.room.room_id if meeting.room else "", open_ids[0])
    lines = [_("It is booked."), str(meeting)]
    if meeting.room:
        lines.append(rooms.answer_of(calendar_id, event_id, meeting.room.room_id, meeting.room.name))
    return booked.noted("\n".join(lines), event_id, meeting.end)


def move_meeting(run: Run, which: str, start: str, minutes: int | None = None) -> Result:
    """Move a meeting that was booked here. Feishu tells its guests."""
    meeting = booked.find(run, which)
    begins, ends = booked.new_span(run, meeting, start, minutes)
    with writing_to_feishu():
        calendar.move_event(meeting.calendar_id, meeting.event_id, begins, ends)
    lines = [_("It is moved."), str(replace(meeting, start=begins, end=ends))]
    lines += [rooms.answer_of(meeting.calendar_id, meeting.event_id, each.room_id, each.name) for each in meeting.rooms]
    return booked.noted("\n".join(lines), meeting.event_id, ends)


def cancel_meeting(run: Run, which: str) -> str:
    """Cancel a meeting that was booked here. Feishu tells its guests."""
    meeting = booked.find(run, which)
    with writing_to_feishu():
        calendar.cancel_event(meeting.calendar_id, meeting.event_id)
    return _("The meeting is cancelled.") + f"\n{meeting}"


def find_rooms(run: Run, start: str, minutes: int = 30, seats: int = 1) -> str:
    """The meeting rooms that are free then."""
    begins, ends = span_of(run, start, length_of(minutes))
    free = [
        _("%(name)s (%(seats)d seats)") % {"name": room.name, "seats": room.seats}
        for room in islice(rooms.free_rooms(begins, ends, seats), MOST_ROOMS)
    ]
    facts = {"time": f"{times.moment_words(begins)}–{ends:%H:%M}", "rooms": listed(free)}
    return (_("Free at %(time)s: %(rooms)s") if free else _("I found no free room at %(time)s.")) % facts


def book_room(run: Run, which: str, room: str = "") -> str:
    """Add a room to a meeting that was booked here."""
    meeting = booked.find(run, which)
    chosen = booked.room_for(meeting, room)
    with writing_to_feishu():
        calendar.invite(meeting.calendar_id, meeting.event_id, [], chosen.room_id, open_id_of(run.person))
    return f"{meeting}\n" + rooms.answer_of(meeting.calendar_id, meeting.event_id, chosen.room_id, chosen.name)


def _span(period: Period, zone: ZoneInfo) -> Span:
    if period.days > MOST_DAYS:
        raise SkillError(_("I can look at %(most)d days at a time.") % {"most": MOST_DAYS})
    return _at(period.first, zone), _at(period.last + DAY, zone)


def _at(when: datetime | date, zone: ZoneInfo) -> datetime:
    return when.astimezone(zone) if isinstance(when, datetime) else datetime.combine(when, time(), zone)


def _line(event: Event, zone: ZoneInfo) -> str:
    start, end = _at(event.start, zone), _at(event.end, zone)
    last_day = (end - timedelta(seconds=1)).date()
    until = times.day_words(last_day) if last_day > start.date() else ""
    if isinstance(event.start, datetime):
        hours = f"{start:%H:%M}–" + f"{until} {end:%H:%M}".strip()
    else:
        hours = f"– {until}" if until else _("all day")
    place = f" ({event.place})" if event.place else ""
    title = event.title or _("Busy")
    return f"{times.day_words(start.date())} {hours}  {title}{place}"
