from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from concerns.titles import headline
from facts.models import WorkItem
from facts.statuses import status_lines
from outreach.answers.questions import questions_at
from outreach.overview import words
from outreach.overview.holding import held_by
from outreach.overview.standings import Standing, Survey
from outreach.wording.statements import title_of
from people.models import Person
from people.times import when
from skills.builtin.follow_up.rules import asked_for_by
from skills.builtin.listing import section
from skills.models import Run


def my_work(run: Run) -> str:
    """The work that the person holds, the questions that await them, and what they asked to have followed up."""
    person, survey = run.person, Survey(focus=())
    asked = [each for each in questions_at(person, timezone.now()) if not (each.void_reason or each.is_answered)]
    own, followed = (_soonest_first(items, survey) for items in (held_by(person), asked_for_by(person)))
    sections = [
        section(_("Waiting for your answer:"), [title_of(each) for each in asked]),
        section(_("Your open work:"), [_entry(each, person) for each in own]),
        section(_("I am following up for you:"), [f"{each.holder} · {_entry(each, person)}" for each in followed]),
    ]
    return "\n\n".join(filter(None, sections)) or _("I know of nothing that is open for you.")


def _soonest_first(items: QuerySet[WorkItem], survey: Survey) -> list[Standing]:
    return sorted(survey.of_own(items), key=lambda each: (each.is_reported_done, str(each.item.due or "never")))


def _entry(standing: Standing, reader: Person) -> str:
    item = standing.item
    parts = [headline(item.title)]
    if standing.is_reported_done:
        parts.append(_("reported done, though its source still says open"))
    elif item.due:
        parts.append(_("Due %(when)s") % {"when": when(item.due, reader)})
    if standing.holder != item.owner:
        parts.append(words.handed_over(standing))
    return "\n    ".join([" · ".join(parts), *status_lines(standing.statuses, reader)])
