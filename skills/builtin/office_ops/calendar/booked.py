"""The meetings that Qinghai booked for a person, as Feishu has them now. Any of their guests may have edited them."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from connectors.feishu import calendar
from connectors.feishu.calendar import Guest
from connectors.feishu.rooms import Room
from people.deadlines import resolve_deadline
from people.deadlines.days import named_days
from people.models import Person
from people.models.layers import Channel
from people.worktime import Span
from skills.builtin.office_ops import times
from skills.builtin.office_ops.calendar import rooms
from skills.builtin.office_ops.calendar.meeting import length_of, span_of
from skills.builtin.office_ops.feishu import asking_feishu, listed, open_id_of
from skills.kit import Result, SkillError
from skills.models import Run

MOST_ASKED = 20
# A guest may have put it off since we last saw it.
SLACK = timedelta(days=7)
IN_GENERAL = re.compile(r"^(?:那个|这个|刚才的?|the )|的?(?:那个|这个)?(?:会议?|meeting)$")


@dataclass(frozen=True)
class Booked:
    calendar_id: str
    event_id: str
    title: str
    start: datetime
    end: datetime
    guests: list[Guest]

    @property
    def time(self) -> str:
        return f"{times.moment_words(self.start)}–{self.end:%H:%M}"

    @property
    def rooms(self) -> list[Guest]:
        return [each for each in self.guests if each.room_id and each.answer != "decline"]

    def people(self) -> list[Person]:
        open_ids = [each.open_id for each in self.guests]
        theirs = {"channel_bindings__channel": Channel.FEISHU, "channel_bindings__channel_id__in": open_ids}
        return list(Person.objects.filter(**theirs))

    def has_others(self, person: Person) -> bool:
        return any(not each.room_id and each.open_id != open_id_of(person) for each in self.guests)

    def __str__(self) -> str:
        words = _("Meeting: %(title)s\nTime: %(time)s\nWith: %(names)s")
        return words % {"title": self.title, "time": self.time, "names": listed(self.people())}


def noted(text: str, event_id: str, end: datetime) -> Result:
    """The run's record is how the meeting is found again, and the proof of whose it is."""
    return Result(text, data={"event_id": event_id, "ends": end.isoformat()})


def find(run: Run, which: str) -> Booked:
    """By words of its title, its day or its time."""
    with asking_feishu():
        calendar_id = calendar.own_calendar()
        coming = _coming(run, calendar_id)
        found = [each for each in coming if each.title == which.strip()]
        found = found or [each for each in coming if _fits(run, each, which)]
        if len(found) == 1:
            [one] = found
            guests = calendar.guests_of(calendar_id, one.event_id)
            return Booked(calendar_id, one.event_id, one.title, one.start, one.end, guests)
    if not coming:
        raise SkillError(_("I can change only a coming meeting that I booked for you, and there is none."))
    question = _("Which meeting? Give its title or its time. These are the ones that I booked for you:")
    raise SkillError("\n".join([question, *(f"{each.time}  {each.title}" for each in found or coming)]))


def new_span(run: Run, meeting: Booked, start: str, minutes: int | None) -> Span:
    """What is not said stays: 4点 keeps the day, and 周五 keeps the hour."""
    hours, said = times.hours_of(run), start.strip().lower()
    days = list(named_days(said, times.today_of(run), hours.calendar))
    if day := next((day for day, rest in days if not rest), None):
        start = f"{day}T{meeting.start:%H:%M}"
    elif not (days or times.written_moment(run, start)):
        # Not left to count from now: 半小时后 could be meant from now, or from when it was to begin.
        start = f"{meeting.start:%Y年%m月%d日}{said}"
    return span_of(run, start, length_of(minutes) if minutes else meeting.end - meeting.start)


def room_for(meeting: Booked, words: str) -> Room:
    if meeting.rooms:
        raise SkillError(_("That meeting has a room already: %(name)s") % {"name": meeting.rooms[0].name})
    seats = sum(not each.room_id for each in meeting.guests)
    return rooms.choose(words or _("any"), meeting.start, meeting.end, seats)


def beyond(meeting: Booked, span: Span) -> list[Span]:
    """The parts of a span that the meeting does not fill itself."""
    start, end = span
    parts = [(start, min(end, meeting.start)), (max(start, meeting.end), end)]
    return [(since, until) for since, until in parts if since < until]


def _coming(run: Run, calendar_id: str) -> list[Booked]:
    now, zone = timezone.now(), times.hours_of(run).zone
    noted_runs = run.person.runs.filter(skill=run.skill, data__has_key="event_id").order_by("pk")
    ends = {
        data["event_id"]: datetime.fromisoformat(data["ends"]) for data in noted_runs.values_list("data", flat=True)
    }
    likely = sorted(
        (each for each in ends if ends[each] > now - SLACK), key=lambda each: (ends[each] < now, ends[each])
    )
    found = []
    for event_id in likely[:MOST_ASKED]:
        match calendar.event_of(calendar_id, event_id):
            case calendar.Event(datetime() as start, datetime() as end, title) if end > now:
                found.append(Booked(calendar_id, event_id, title, start.astimezone(zone), end.astimezone(zone), []))
    return sorted(found, key=lambda each: each.start)


def _fits(run: Run, meeting: Booked, which: str) -> bool:
    """All of the words must fit, as in 明天下午3点的评审."""
    said, title = IN_GENERAL.sub("", which.strip().lower()).strip(), meeting.title.lower()
    when, _of, what = said.partition("的")
    return said in title or (what in title and _is_at(run, meeting, when))


def _is_at(run: Run, meeting: Booked, when: str) -> bool:
    hours = times.hours_of(run)
    if times.CLOCK.search(when):
        on_its_day = f"{meeting.start:%Y年%m月%d日}{when}"
        return meeting.start in (resolve_deadline(each, run.created_at, hours) for each in (when, on_its_day))
    parts = {"": range(24), "上午": range(12), "早上": range(12), "下午": range(12, 19), "晚上": range(17, 24)}
    days = [*named_days(when, times.today_of(run), hours.calendar), (times.today_of(run), when)]
    return any(day == meeting.start.date() and meeting.start.hour in parts.get(rest, ()) for day, rest in days)
