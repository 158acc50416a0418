"""Skills that are a folder with a skill.md: built in, installed, from the store, or on an office machine."""

import logging
from functools import partial

from django.utils.translation import gettext as _

from connectors.errors import MaybeTaken, ServiceError
from skills import hooks
from skills.catalog import registry
from skills.catalog.actions import Action
from skills.catalog.loader import load as load
from skills.catalog.loader import read_reference as read_reference
from skills.catalog.skill import Index, Problem, Skill
from skills.kit import OutcomeUnknown, Result, SkillError
from skills.machines import fleet
from skills.models import Run
from skills.providers.base import Work
from skills.running import calling
from skills.running.job import Job, Outcome
from skills.store import shelf

log = logging.getLogger(__name__)


def index(about_to_run: str) -> Index:
    """Of two skills with one name, the one from the more trusted place counts."""
    installed = registry.index()
    skills, problems = {skill.name: skill for skill in installed.skills}, list(installed.problems)
    for skill in shelf.approved_skills(about_to_run):
        if skills.setdefault(skill.name, skill) is not skill:
            problems.append(Problem(skill.file, _("Another skill is called %(name)s.") % {"name": skill.name}))
    for skill in fleet.reported_skills():
        skills.setdefault(skill.name, skill)
    return Index(list(skills.values()), problems)


def is_at_hand(skill: Skill) -> bool:
    return True


def machine_for(skill: Skill, asked: str) -> str:
    return "" if skill.runs_in_server else fleet.find(asked or skill.only_on).name


def review(skill: Skill, run: Run) -> hooks.Review:
    found = hooks.review(skill, run)
    if found.machine:
        run.machine = fleet.find(found.machine).name
    if run.machine and (obstacle := fleet.why_unavailable(skill, run.machine)):
        raise SkillError(obstacle)
    return found


def prepare(skill: Skill, action: Action, run: Run) -> Work:
    if skill.runs_in_server:
        return lambda _should_stop: _in_server(skill, action, run)
    who = run.person
    person = {"person_id": who.pk, "name": who.display_name, "language": who.language, "timezone": who.timezone}
    job = Job(skill.folder, action.function, run.args, person, skill.seconds, hooks.supply(skill, run))
    return partial(fleet.execute, run.machine, job, run.key)


def _in_server(skill: Skill, action: Action, run: Run) -> Outcome:
    function = getattr(hooks.builtin_module(skill, "implementation"), action.function)
    try:
        result = calling.call(function, run, run.args, run.person.timezone)
    except (OutcomeUnknown, MaybeTaken) as error:
        return Outcome("unknown", str(error))
    except (SkillError, ServiceError) as error:
        return Outcome("failed", str(error))
    except Exception:
        log.exception("Run %s failed", run.pk)
        return Outcome("unknown", _("It ended with an error, which is in the server's log."))
    return Outcome("done", result.text, result.data) if isinstance(result, Result) else Outcome("done", result)
