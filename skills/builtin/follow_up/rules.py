import re
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from concerns.titles import sensitive_topic_in
from facts.models import WorkItem
from outreach.language.reading import is_whole_deadline
from people.deadlines import resolve_deadline
from people.models import Person, Policy
from people.times import when
from people.worktime import working_time
from skills import trust
from skills.contacts import resolved
from skills.hooks import Review
from skills.kit import SkillError
from skills.models import Run

LONGEST_TITLE = 200
MOST_OPEN = 50
ASKS = re.compile(
    r"(?:请|麻烦)?你?(?:(?:帮我|帮忙|替我)(?:跟进|盯|催)(?:一?下)?|(?:跟进|盯|催)一?下)\s*"
    r"(?P<name>[^的]{1,20}?)\s*的(?P<title>.+)"
    r"[，,]\s*(?P<deadline>[^，,]+?)(?:要|完成|交|给我)?[。.]?"
)


def review(run: Run) -> Review:
    if run.shortcut != "follow_up":
        return Review(needs_confirmation=trust.is_steered(run))
    title = run.args["title"].strip()
    if not 0 < len(title) <= LONGEST_TITLE:
        raise SkillError(_("Please name the work in at most %(limit)d characters.") % {"limit": LONGEST_TITLE})
    if sensitive_topic_in(title, Policy.current()):
        raise SkillError(
            _("That is not a topic I handle, and I have not passed it on. Please take it to your manager or HR.")
        )
    if asked_for_by(run.person).exclude(owner=run.args["contact_id"], title=title).count() >= MOST_OPEN:
        raise SkillError(_("I am already following up %(limit)d things for you.") % {"limit": MOST_OPEN})
    is_plainly_wanted = (
        resolved.is_certain(run.request, run.args["contact_id"])
        and trust.is_own_words(run, title)
        and any(is_whole_deadline(run.args["deadline"], said) for said in trust.own_words(run))
    )
    due = _("Due %(when)s") % {"when": when(due_time(run), run.person)}
    return Review(needs_confirmation=trust.is_steered(run) or not is_plainly_wanted, details=due)


def due_time(run: Run) -> datetime:
    phrase = run.args["deadline"]
    if due := resolve_deadline(phrase, run.request.created_at, working_time(run.person, Policy.current())):
        return due
    raise SkillError(
        _("When exactly is “%(phrase)s”? Please ask again with a day, such as 周五前.") % {"phrase": phrase}
    )


def asked_for_by(person: Person) -> QuerySet[WorkItem]:
    return WorkItem.objects.filter(requested_in__person=person, state=WorkItem.State.OPEN)


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    match = ASKS.fullmatch(text)
    return match and (
        "follow_up",
        {"contact_id": match["name"], "deadline": match["deadline"], "title": match["title"]},
    )
