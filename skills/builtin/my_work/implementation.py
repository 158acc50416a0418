from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from concerns.titles import headline
from facts.models import WorkItem
from outreach.answers.questions import questions_at
from outreach.wording.statements import title_of
from people.times import when
from skills.builtin.follow_up.rules import asked_for_by
from skills.builtin.listing import section
from skills.models import Run


def my_work(run: Run) -> str:
    """The person's open work, the questions that await them, and what they asked to have followed up."""
    person = run.person
    own = person.items.filter(state=WorkItem.State.OPEN)
    asked = [each for each in questions_at(person, timezone.now()) if not (each.void_reason or each.is_answered)]
    sections = [
        section(_("Waiting for your answer:"), [title_of(each) for each in asked]),
        section(_("Your open work:"), [_line(item, run) for item in _soonest_first(own)]),
        section(
            _("I am following up for you:"),
            [f"{item.owner} · {_line(item, run)}" for item in _soonest_first(asked_for_by(person))],
        ),
    ]
    return "\n\n".join(filter(None, sections)) or _("I know of nothing that is open for you.")


def _soonest_first(items: QuerySet[WorkItem]) -> list[WorkItem]:
    return sorted(items.select_related("owner"), key=lambda item: str(item.due or "never"))


def _line(item: WorkItem, run: Run) -> str:
    due = " · " + _("Due %(when)s") % {"when": when(item.due, run.person)} if item.due else ""
    return headline(item.title) + due
