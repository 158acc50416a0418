"""From the words of a question to whose work, and which. A refusal names only what the reader may see."""

from datetime import date
from zoneinfo import ZoneInfo

from django.db.models import Q
from django.utils.translation import gettext as _

from outreach.overview.projects import projects_meant
from outreach.overview.sight import project_names, seen_by
from outreach.overview.standings import Standing, Survey
from people.company import load_company
from people.models import Department, Person
from people.org import people_under, team_of
from skills.builtin.listing import section
from skills.contacts.search import label
from skills.kit import SkillError

MYSELF = ("我", "自己", "我自己", "me", "myself")
OUR_TEAM = ("我们组", "我们团队", "我们部门", "我的团队", "my team", "our team")


def project_meant(reader: Person, words: str, survey: Survey) -> str:
    names = project_names(seen_by(reader), survey.policy)
    match projects_meant(words, names):
        case [name]:
            return name
        case several:
            heading = _("Which project do you mean? These are the ones with open work that you may see:")
            raise SkillError(section(heading, several or names) or no_projects())


def no_projects() -> str:
    return _("None of the open work that you may see belongs to a project.")


def people_meant(reader: Person, person: str, team: str) -> set[str] | None:
    """None is everyone whose work the reader may see."""
    person, team = person.strip(), team.strip()
    if person:
        return {_colleague(reader, person).pk}
    if not team or team.casefold() in OUR_TEAM:
        return None
    if department := Department.objects.filter(name__iexact=team).first():
        company = load_company([reader.pk, *team_of(reader)])
        return {pk for pk, each in company.people.items() if department.pk in company.departments_of(each)}
    manager = _colleague(reader, team)
    return {manager.pk, *team_of(manager)}


def _colleague(reader: Person, name: str) -> Person:
    if name.casefold() in MYSELF:
        return reader
    circle = Person.objects.filter(Q(pk=reader.pk) | Q(pk__in=people_under(reader))).select_related("department")
    named = [each for each in circle if name.casefold() in _names(each)]
    if len(named) == 1:
        return named[0]
    if named:
        raise SkillError(section(_("Several people have that name. Which do you mean?"), list(map(label, named))))
    raise SkillError(_("I know nobody and no department called “%(name)s” in your team.") % {"name": name})


def _names(person: Person) -> set[str]:
    return {name.strip().casefold() for name in (person.display_name, label(person), *person.aliases.splitlines())}


def is_due_within(standing: Standing, first: date | None, last: date | None, zone: ZoneInfo) -> bool:
    if standing.due is None:
        return not (first or last)
    day = standing.item.due_on or standing.due.astimezone(zone).date()
    return (first or day) <= day <= (last or day)
