"""Work as text, which a person reads as it is and the model answers from."""

from collections import Counter
from collections.abc import Mapping

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from concerns.titles import headline
from facts.models import WorkItem
from facts.statuses import status_lines
from outreach.overview import words
from outreach.overview.projects import Project, prerequisites
from outreach.overview.standings import Standing, Survey
from people.company import link
from people.models import Department, Person
from people.models.org import upwards
from people.times import when
from skills.builtin.listing import MOST_LINES, section

LONGEST_NOTE = 200
MOST_DEPARTMENTS = 8


def joined(*parts: str, between: str = "\n\n") -> str:
    return between.join(filter(None, parts))


def listed(
    heading: str, found: list[Standing], reader: Person, survey: Survey, changes: Mapping[str, list[str]] | None = None
) -> str:
    shown = found[:MOST_LINES]
    needed = prerequisites(shown, reader, survey)
    entries = [_entry(each, reader, needed, (changes or {}).get(each.item.pk, [])) for each in shown]
    return section(heading, entries, of=len(found))


def _entry(standing: Standing, reader: Person, needed: Mapping[str, WorkItem], changes: list[str]) -> str:
    item = standing.item
    head = [
        headline(item.title),
        words.holder(standing),
        words.state(standing)[1],
        words.waited_for(standing),
        _("Due %(when)s") % {"when": when(item.due, reader)} if item.due else "",
        _("%(priority)s priority") % {"priority": item.get_priority_display()} if item.is_important else "",
        headline(item.project),
    ]
    notes = [*words.reasons(standing, reader), *words.still_needed(standing, needed)]
    notes += status_lines(standing.statuses, reader) if item.state == WorkItem.State.OPEN else []
    notes += [_("Changes: %(changes)s") % {"changes": _("; ").join(changes)}] if changes else []
    short = (Truncator(" ".join(note.split())).chars(LONGEST_NOTE) for note in notes)
    return "\n    ".join([joined(*head, between=" · "), *short])


def totals(found: list[Standing]) -> str:
    return _(", ").join(f"{label} {count}" for label, count in words.counts(found))


def unseen(project: Project) -> str:
    return words.unseen(project.unseen) if project.unseen else ""


def by_department(found: list[Standing], reader: Person) -> str:
    """Each counts towards the department just beneath the reader's own. Nothing, if all is in one."""
    departments = Department.objects.in_bulk()
    link(departments.values(), departments, "parent")

    def unit(person: Person) -> str:
        lineage = list(upwards(departments.get(person.department_id or 0), "parent"))
        beneath = (each for each in lineage if each.parent_id in (reader.department_id, None))
        is_own = person.department_id == reader.department_id
        return str(lineage[0] if is_own else next(beneath)) if lineage else _("no department")

    counts = Counter(unit(each.holder) for each in found if each.is_at_risk and each.holder)
    told = _(", ").join(f"{name} {count}" for name, count in counts.most_common(MOST_DEPARTMENTS))
    return _("In danger, late or stuck, by department: %(counts)s") % {"counts": told} if len(counts) > 1 else ""
