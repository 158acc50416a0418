"""All that is checked before a call may run. It may ask Feishu or a machine, so it is outside any transaction."""

from typing import Any

from django.utils.translation import gettext as _

from connectors.errors import ServiceError
from facts.log import storable
from skills import library
from skills.calls import confirmations
from skills.calls.titles import title_of
from skills.catalog.actions import Action, WrongArguments
from skills.catalog.loader import Loaded
from skills.catalog.skill import Skill
from skills.contacts import resolved
from skills.kit import SkillError
from skills.models import Request, Run

Status = Run.Status


def prepare(request: Request, loaded: Loaded, action: Action, args: Any, machine: str, call_id: str) -> Run:
    """The run, not yet saved: refused, failed, proposed or queued. Raises WrongArguments."""
    skill = loaded.skill
    if not library.may_use(request.person, skill):
        return refused(request, skill.name, action.name, args, call_id)
    run = Run(request=request, person=request.person, call_id=call_id, skill=skill.name, shortcut=action.name)
    run.args, run.digest = storable(action.validate(args)), loaded.digest
    run.title = storable(title_of(skill, action))
    _require_resolved_contacts(run, action)
    try:
        provider = library.provider_of(skill)
        run.machine = provider.machine_for(skill, machine)
        review = provider.review(skill, run)
        run.details = storable(review.details)
        run.status = Status.PROPOSED if skill.is_dangerous or review.needs_confirmation else Status.QUEUED
        if run.status == Status.PROPOSED:
            confirmations.require_room(run, action)
    except (SkillError, ServiceError) as error:
        run.status, run.result = Status.FAILED, storable(str(error))
    return run


def refused(request: Request, skill: str, shortcut: str = "", args: Any = None, call_id: str = "") -> Run:
    attempt = {"skill": skill, "shortcut": shortcut, "args": storable(args or {}), "call_id": call_id}
    return Run(request=request, person=request.person, status=Status.REFUSED, result=library.refusal(), **attempt)


def check_again(run: Run) -> tuple[Skill, Action]:
    """Rights, code and circumstances may all have changed since the call was made. Raises SkillError."""
    skill = library.named(run.skill)
    if skill is None or not library.may_use(run.person, skill):
        raise SkillError(library.refusal())
    loaded = library.load(skill)
    if loaded.digest != run.digest:
        raise SkillError(_("The skill has changed since you asked, so I have not run it. Please ask again."))
    machine, review = run.machine, library.provider_of(skill).review(skill, run)
    is_as_shown = (storable(review.details), run.machine) == (run.details, machine)
    if not is_as_shown if run.confirmed_at else review.needs_confirmation:
        raise SkillError(_("Things have changed since you asked, so I have not run it. Please ask again."))
    return skill, loaded.actions[run.shortcut]


def _require_resolved_contacts(run: Run, action: Action) -> None:
    for contact_id in resolved.named_in(action, run.args):
        if resolved.find(run.request, contact_id) is None:
            raise WrongArguments(f"{contact_id!r} is not a contact_id that search_contacts gave. Never guess one.")
