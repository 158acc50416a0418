"""A meeting as it was asked for. The card and the calls to Feishu are both made from it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.utils.translation import gettext as _

from connectors.feishu.rooms import Room
from people.models import Person
from people.worktime import Span
from skills.builtin.office_ops import times
from skills.builtin.office_ops.calendar import rooms
from skills.builtin.office_ops.feishu import check_length, listed, others
from skills.kit import SkillError
from skills.models import Run

MINUTES = range(5, 12 * 60 + 1)


@dataclass(frozen=True)
class Meeting:
    title: str
    start: datetime
    end: datetime
    # Whoever asked comes first.
    people: list[Person]
    place: str
    notes: str
    room: Room | None

    @property
    def time(self) -> str:
        return f"{times.moment_words(self.start)}–{self.end:%H:%M}"

    def __str__(self) -> str:
        words = _("Meeting: %(title)s\nTime: %(time)s\nWith: %(names)s")
        return words % {"title": self.title, "time": self.time, "names": listed(self.people)}


def length_of(minutes: int) -> timedelta:
    if minutes not in MINUTES:
        raise SkillError(_("A meeting lasts from 5 minutes to 12 hours."))
    return timedelta(minutes=minutes)


def span_of(run: Run, start: str, length: timedelta) -> Span:
    if not times.CLOCK.search(start):
        raise SkillError(_("At what time does it start? “%(phrase)s” does not say.") % {"phrase": start})
    begins = times.coming_moment(run, start)
    return begins, (begins.astimezone(UTC) + length).astimezone(begins.tzinfo)


def plan_meeting(
    run: Run,
    title: str,
    start: str,
    colleagues: list[str] | None,
    minutes: int,
    place: str,
    description: str,
    room: str,
) -> Meeting:
    check_length(_("title"), title, 200, is_required=True)
    check_length(_("place"), place, 200)
    check_length(_("description"), description, 2000)
    begins, ends = span_of(run, start, length_of(minutes))
    signature = _("Booked by %(name)s through Qinghai.") % {"name": run.person}
    notes = f"{description.strip()}\n\n{signature}".strip()
    people = [run.person, *others(run.person, colleagues)]
    chosen = rooms.choose(room, begins, ends, len(people)) if room.strip() else None
    return Meeting(title.strip(), begins, ends, people, place.strip(), notes, chosen)
