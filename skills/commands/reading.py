"""From a message to the one call that it asks for."""

import re
from typing import Any, TypedDict

from django.utils.translation import gettext as _

from connectors.feishu.markup import LINK
from people.models import Person
from skills import hooks, library
from skills.catalog.actions import Action, Parameter, WrongArguments
from skills.catalog.header import plain_name
from skills.catalog.skill import Skill
from skills.machines import fleet

# A path such as /var/log is no command. Chinese keyboards give the full-width slash, and often no space.
SLASH = re.compile(r"[/／](?P<name>[A-Za-z][A-Za-z0-9_-]*)(?=\s|$|[\u4e00-\u9fff])\s*(?P<rest>.*)", re.DOTALL)
# Not shlex, which would eat the backslashes of a Windows path and choke on an apostrophe.
WORD = re.compile(
    rf"""(?:(?P<name>[A-Za-z_]\w*)=)?(?:"(?P<quoted>[^"]*)"|“(?P<curly>[^”]*)”|(?P<bare>{LINK.pattern}(?!\S)|\S+))\s*""",
    re.ASCII,
)
MACHINE = "machine"
# The sentences that these read hold another, which is not a request in its own right.
FIRST_TO_READ = ("schedule", "im_sender", "follow_up", "nudge")


class Command(TypedDict):
    skill: str
    shortcut: str
    # As typed, so a contact is still a name.
    args: dict[str, Any]
    machine: str


def find(name: str, skills: list[Skill]) -> tuple[Skill, Action | None] | None:
    """By short command, skill or shortcut. No action means that the skill has not exactly one to offer."""
    name = plain_name(name)
    for skill in skills:
        if shortcut := dict(skill.commands).get(name):
            return skill, library.load(skill).actions.get(shortcut)
    for skill in skills:
        if skill.name == name:
            actions = library.load(skill).actions
            return skill, actions.get(name) or (next(iter(actions.values())) if len(actions) == 1 else None)
    return next(((loaded.skill, action) for loaded, action in library.offering(name, skills)), None)


def from_words(skill: Skill, action: Action, words: str) -> Command:
    """Values in the order of the signature, or as name=value. A last text takes the rest of the line as it is."""
    by_name = {parameter.name: parameter for parameter in action.parameters}
    if not skill.runs_in_server:
        by_name.setdefault(MACHINE, Parameter(MACHINE))
    given: dict[str, Any] = {}
    words = words.replace("\u3000", " ").strip()
    while match := WORD.match(words):
        # Feishu shows a pasted document as its title, and what is meant is its address.
        value = match["quoted"] or match["curly"] or match["url"] or match["bare"] or ""
        parameter, rest = by_name.get(match["name"]), words[match.end() :]
        if parameter is None:
            parameter = _next_open(action, given)
            value = match[0].strip() if match["name"] else value
            if _takes_the_rest(parameter, action, given) and (match["bare"] or match["name"] or _more(rest, by_name)):
                value, rest = _split_off_options(words, {name for name in by_name if name != parameter.name})
        given[parameter.name] = re.split(r"\s*[,，、]\s*", value) if parameter.is_list else value
        words = rest
    machine = "" if any(each.name == MACHINE for each in action.parameters) else given.pop(MACHINE, "")
    return Command(skill=skill.name, shortcut=action.name, args=given, machine=machine)


def _next_open(action: Action, given: dict[str, Any]) -> Parameter:
    for parameter in action.parameters:
        if parameter.name not in given:
            return parameter
    raise WrongArguments(_("There are too many arguments. Put quotes around one that holds spaces."))


def _takes_the_rest(parameter: Parameter, action: Action, given: dict[str, Any]) -> bool:
    return parameter.is_text and all(each is parameter or each.name in given for each in action.parameters)


def _more(rest: str, by_name: dict[str, Parameter]) -> bool:
    """Whether quotes were only the start of a longer text."""
    return bool((match := WORD.match(rest)) and match["name"] not in by_name)


def _split_off_options(words: str, names: set[str]) -> tuple[str, str]:
    option = rf"""\s+(?:{"|".join(names)})=(?:"[^"]*"|\S+)"""
    options = re.search(rf"(?:{option})+$", words) if names else None
    return (words[: options.start()], options[0].strip()) if options else (words, "")


def understood(text: str, person: Person) -> Command | None:
    """What a built-in skill makes of a plain sentence, whether or not the person may use that skill."""
    for skill in sorted(library.everything().skills, key=lambda skill: skill.name not in FIRST_TO_READ):
        if call := hooks.understand(skill, text, person):
            return Command(skill=skill.name, shortcut=call[0], args=call[1], machine=fleet.named_in(text, skill))
    return None


def usage(skill: Skill, action: Action) -> str:
    name = next((short for short, shortcut in skill.commands if shortcut == action.name), action.name)
    return " ".join([f"/{name}", *map(_blank, action.parameters)])


def _blank(parameter: Parameter) -> str:
    return f"‹{parameter.in_words}›" if parameter.is_required else f"[{parameter.name}=…]"
