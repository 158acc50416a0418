"""Whether a request is sure to be refused. Asked when a schedule is set up, and again each time that it falls due."""

from django.utils.translation import gettext as _

from connectors import llm
from people.models import Person
from skills import library
from skills.catalog.skill import BrokenSkill
from skills.commands import reading
from skills.schedules import reminders


def obstacle_to(request: str, person: Person) -> str:
    """In words for the person, or "" if there is none. What the model would make of a sentence cannot be foreseen."""
    if reminders.subject_of(request) is not None:
        return ""
    if not person.skill_role_in_force:
        return _("You may no longer use skills.")
    if slash := reading.SLASH.fullmatch(request):
        try:
            skill, action = reading.find(slash["name"], library.everything().skills) or (None, None)
        except BrokenSkill as error:
            return _("That skill is broken: %(error)s") % {"error": error}
        if action is None:
            return _("I have no command /%(name)s. /help lists what I can do for you.") % {"name": slash["name"]}
    elif llm.is_configured():
        return ""
    elif command := reading.understood(request, person):
        skill = library.named(command["skill"])
    else:
        message = _("With no language model I would not understand “%(request)s”. Schedule a command from /help.")
        return message % {"request": request}
    return "" if skill and library.may_use(person, skill) else library.refusal()
