"""A task as it was asked for. The card and the call to Feishu are both made from it."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from people.models import Person
from skills.builtin.office_ops import times
from skills.builtin.office_ops.feishu import check_length, listed, open_id_of
from skills.kit import SkillError
from skills.models import Run

MOST_ASSIGNEES = 20


@dataclass(frozen=True)
class Draft:
    title: str
    description: str
    due: datetime | None
    # Each with their open_id.
    assignees: dict[Person, str]

    @property
    def terms(self) -> str:
        due = times.moment_words(self.due) if self.due else _("no deadline")
        return _("Assigned to: %(names)s\nDue: %(due)s") % {"names": listed(self.assignees), "due": due}


def draft_task(run: Run, title: str, assignees: list[str] | None, due: str, description: str) -> Draft:
    check_length(_("title"), title, 200, is_required=True)
    check_length(_("description"), description, 2000)
    people = list(Person.objects.filter(pk__in=assignees or [run.person_id]))
    if len(people) > MOST_ASSIGNEES:
        raise SkillError(_("That is more than %(most)d people.") % {"most": MOST_ASSIGNEES})
    signature = _("Created by %(name)s through Qinghai.") % {"name": run.person}
    return Draft(
        title.strip(),
        f"{description.strip()}\n\n{signature}".strip(),
        times.coming_moment(run, due) if due.strip() else None,
        {person: open_id_of(person) for person in people},
    )
