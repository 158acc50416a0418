from collections.abc import Callable
from datetime import date, datetime, time
from typing import Literal
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from concerns.lifecycle import open_concerns
from outreach.overview.projects import FINISHED_LATELY, load_project, open_or_done_since
from outreach.overview.sight import OPEN, project_names, seen_by
from outreach.overview.standings import Standing, Survey
from people.org import team_of
from skills.builtin.listing import section
from skills.builtin.work_overview import choosing, telling
from skills.builtin.work_overview.changes import changes_since
from skills.kit import SkillError
from skills.models import Run

__all__ = ["list_risks", "read_work", "show_project", "team_stuck"]

STATES: dict[str, Callable[[Standing], bool]] = {
    "open": lambda each: each.is_open,
    "at_risk": lambda each: each.is_at_risk,
    "overdue": lambda each: each.is_overdue,
    "stuck": lambda each: each.is_stuck,
    "done": lambda each: not each.is_open,
    "all": lambda each: True,
}


def read_work(
    run: Run,
    project: str = "",
    person: str = "",
    team: str = "",
    state: Literal["open", "at_risk", "overdue", "stuck", "done", "all"] | None = None,
    due_from: date | None = None,
    due_until: date | None = None,
    changed_since: date | None = None,
) -> str:
    """The work that this person may see, the most pressing first: statuses, dependencies, danger and changes."""
    reader, survey, zone = run.person, Survey(), ZoneInfo(run.person.timezone)
    since = datetime.combine(changed_since, time(), zone) if changed_since else None
    whose = choosing.people_meant(reader, person, team)
    if project:
        whole = load_project(choosing.project_meant(reader, project, survey), reader, survey, since)
        found, notes = whole.standings, [telling.unseen(whole)]
    else:
        found, notes = survey.of(open_or_done_since(seen_by(reader), since or survey.now - FINISHED_LATELY)), []
    is_wanted = STATES[state or ("all" if since else "open")]
    found = [each for each in found if is_wanted(each) and choosing.is_due_within(each, due_from, due_until, zone)]
    found = [each for each in found if whose is None or (each.holder and each.holder.pk in whose)]
    changes = changes_since(since, found, reader) if since else {}
    found = [each for each in found if each.item.pk in changes or not since]
    if not found:
        return telling.joined(_("I know of no such work among what you may see."), *notes)
    heading = telling.joined(telling.totals(found), telling.by_department(found, reader), *notes, between="\n")
    return telling.listed(heading, found, reader, survey, changes)


def list_risks(run: Run) -> str:
    """What is in danger, late or stuck, in this person's own work and their team's."""
    reader, survey = run.person, Survey()
    found = [each for each in survey.of(seen_by(reader).filter(state=OPEN)) if each.is_at_risk]
    ahead, behind = [each for each in found if each.may_slip], [each for each in found if not each.may_slip]
    return telling.joined(
        telling.listed(_("In danger:"), ahead, reader, survey),
        telling.listed(_("Late or stuck:"), [each for each in behind if each.holder], reader, survey),
        telling.listed(_("Late, with nobody to ask:"), [each for each in behind if not each.holder], reader, survey),
        telling.by_department(found, reader),
    ) or _("I know of nothing in danger, late or stuck among the work that you may see.")


def show_project(run: Run, name: str = "") -> str:
    """Where one project stands. With no name, the projects that this person may see."""
    reader, survey = run.person, Survey()
    if not name.strip():
        names = project_names(seen_by(reader), survey.policy)
        return section(_("Name a project, as in /project NAME:"), names) or choosing.no_projects()
    project = load_project(choosing.project_meant(reader, name, survey), reader, survey)
    lines = [project.name, telling.totals(project.standings), telling.unseen(project)]
    return telling.listed(telling.joined(*lines, between="\n"), project.standings, reader, survey)


def team_stuck(run: Run) -> str:
    """The open matters of everyone under this person."""
    if not (team := team_of(run.person)):
        raise SkillError(_("Nobody reports to you, so I have no team to tell you about. /todo shows your own work."))
    survey = Survey()
    found = survey.of(seen_by(run.person).filter(pk__in=open_concerns().values("item")))
    theirs = [each for each in found if team & {each.item.owner_id, *(turn.person_id for turn in each.turns)}]
    listed = telling.listed(_("Stuck in your team:"), theirs, run.person, survey)
    return listed or _("I know of nothing that is stuck in your team.")
