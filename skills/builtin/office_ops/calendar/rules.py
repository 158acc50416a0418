import re
from typing import Any

from django.utils.translation import gettext as _

from people.models import Person
from skills.builtin.office_ops.calendar.availability import not_free
from skills.builtin.office_ops.calendar.meeting import plan_meeting
from skills.builtin.office_ops.feishu import listed
from skills.hooks import Review
from skills.models import Run
from skills.trust import is_steered

WHEN = r"(?P<when>[今明后]天|[本这下]周[一二三四五六日]?|周[一二三四五六日])"
AGENDA = re.compile(rf"(?:看看|[看查]一?下)?(?:我的?)?{WHEN}?(?:的|有什么|有哪些)(?:日程|会议?)(?:安排)?[?？。]?")


def review(run: Run) -> Review:
    if run.shortcut != "book_meeting":
        return Review()
    meeting = plan_meeting(run, **run.args)
    details = _("The meeting is at %(time)s.") % {"time": meeting.time}
    if taken := not_free(meeting.people, meeting.start, meeting.end):
        details += "\n" + _("Busy or not at work then: %(names)s") % {"names": listed(taken)}
    return Review(len(meeting.people) > 1 or is_steered(run), details)


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    match = AGENDA.fullmatch(text.strip())
    return ("my_agenda", {"when": match["when"] or ""}) if match else None
