"""/help, which lists only what the person may use."""

from contextlib import suppress

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from connectors import llm
from people.models import Person
from skills import library
from skills.catalog import search
from skills.catalog.actions import Action
from skills.catalog.skill import BrokenSkill, Skill
from skills.commands import reading

MOST_SKILLS = 30
LONGEST_SUMMARY = 40
FOR_THE_MODEL = ("resolve_candidate_selection",)


def help_for(person: Person, topic: str) -> str:
    skills = library.usable_by(person)
    if topic and (found := reading.find(topic.lstrip("/"), skills)):
        return about(found[0])
    listed = search.shortlist(topic, skills) if topic else skills[:MOST_SKILLS]
    if not listed:
        return _("I have no skill for that. /help lists what I can do for you.")
    lines = [_("Just tell me what you need, or use a command:") if llm.is_configured() else _("These are my commands:")]
    for skill in listed:
        with suppress(BrokenSkill):
            lines += _lines(skill)
    lines.append(_("/stop ends what I am doing. /help with a command explains it, and with any words searches."))
    return "\n".join(lines)


def _lines(skill: Skill) -> list[str]:
    summary = Truncator(skill.description.partition("。")[0]).chars(LONGEST_SUMMARY)
    if skill.origin == "mcp":
        return [f"• {summary}", f"    /help {skill.name}"]
    # Those with a short command come first, as the header lists them.
    order = {shortcut: place for place, (_short, shortcut) in enumerate(skill.commands)}
    actions = sorted(_for_people(skill), key=lambda action: order.get(action.name, len(order)))
    return [f"• {summary}", *(f"    {reading.usage(skill, action)}" for action in actions)] if actions else []


def _for_people(skill: Skill) -> list[Action]:
    return [action for action in library.load(skill).actions.values() if action.name not in FOR_THE_MODEL]


def about(skill: Skill) -> str:
    actions = _for_people(skill)
    lines = [skill.description]
    for action in actions:
        lines += ["", reading.usage(skill, action)]
        for each in action.parameters:
            # Only an option's name is ever typed.
            name = each.in_words if each.is_required else each.name
            meaning = _("a colleague's name") if each.is_contact else each.description or each.type
            if meaning := meaning.removeprefix(name).lstrip("，。,. "):
                lines.append(f"  {name}: {meaning}")
    if not actions:
        lines.append(_("This skill is only instructions for the model, so it has no command."))
    elif not skill.runs_in_server:
        lines.append(_("Add machine=NAME to run it on another machine."))
    return "\n".join(lines)
