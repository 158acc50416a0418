"""Taking a command a step further: a search for each colleague that it names, and then its call."""

from typing import Any

from django.utils.translation import gettext as _

from skills import library, requests
from skills.calls import checking, runs
from skills.catalog.actions import Action, WrongArguments
from skills.catalog.loader import Loaded
from skills.commands import reading
from skills.commands.help import about, help_for
from skills.commands.reading import Command
from skills.contacts import resolved
from skills.models import Request, Run
from skills.requests import stepping

THE_CALL = "command"


def read_slash(request: Request, name: str, words: str) -> None:
    if name.lower() == "help":
        requests.answer(request, help_for(request.person, words), is_private=True)
        return
    found = reading.find(name, library.everything().skills)
    if found is None:
        requests.answer(request, _("I have no command /%(name)s. /help lists what I can do for you.") % {"name": name})
        return
    skill, action = found
    if not library.may_use(request.person, skill):
        refuse(request, skill.name, action.name if action else "")
    elif action is None:
        requests.answer(request, about(skill))
    else:
        try:
            adopt(request, reading.from_words(skill, action, words))
        except WrongArguments as error:
            requests.answer(request, f"{error}\n{reading.usage(skill, action)}")


def adopt(request: Request, command: Command) -> None:
    with stepping(request):
        request.command = command


def refuse(request: Request, skill: str, shortcut: str = "", args: Any = None) -> None:
    with stepping(request):
        runs.submit(checking.refused(request, skill, shortcut, args), None, is_shareable=False)
        requests.end(request, library.refusal())


def advance(request: Request) -> None:
    command: Command = request.command
    skill = library.named(command["skill"])
    offered = next(library.offering(command["shortcut"], [skill] if skill else []), None)
    if not (skill and offered and library.may_use(request.person, skill)):
        refuse(request, command["skill"], command["shortcut"], command["args"])
        return
    loaded, action = offered
    try:
        _call_once_resolved(request, loaded, action, action.validate(command["args"], is_typed=True))
    except WrongArguments as error:
        requests.answer(request, f"{error}\n{reading.usage(skill, action)}")


def _call_once_resolved(request: Request, loaded: Loaded, action: Action, args: dict[str, Any]) -> None:
    ids = {}
    for place, name in enumerate(resolved.named_in(action, args)):
        search: Run | None = request.runs.filter(call_id=f"contact {place}").first()
        if search is None:
            finder = next(library.offering("search_contacts", library.everything().skills))
            _submit(request, *finder, {"query": name}, f"contact {place}")
            return
        if "contact_id" not in search.data:
            requests.answer(request, search.result)
            return
        ids[name] = search.data["contact_id"]
    for parameter in action.parameters:
        if parameter.is_contact and (value := args[parameter.name]):
            args[parameter.name] = [ids[name] for name in value] if parameter.is_list else ids[value]
    _submit(request, loaded, action, args, THE_CALL)


def _submit(request: Request, loaded: Loaded, action: Action, args: dict[str, Any], call_id: str) -> None:
    run = checking.prepare(request, loaded, action, args, request.command["machine"], call_id)
    with stepping(request):
        runs.submit(run, action, loaded.skill.is_shareable)
