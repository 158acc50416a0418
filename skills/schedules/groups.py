"""Schedules that post to a group. What a group reads is fixed when its owner confirms it, so no model has a say."""

from dataclasses import replace

from django.utils.translation import gettext as _

from people.models import Person
from people.worktime import WorkingTime
from skills import library
from skills.commands import reading
from skills.kit import SkillError
from skills.schedules import reminders
from skills.schedules.rhythm import Rhythm
from skills.schedules.words import folded, pattern

HERE = r"(?:这个|本)?群里?"
TO_THE_GROUP = pattern(rf"^(?:在|往){HERE}|[,]? (?:发|发送|贴)?[到在]{HERE}[。.]?$| (?:in|to) (?:this|the) group\.?$")
FOR_THEMSELVES, FOR_EVERYONE = pattern(reminders.REMIND_ME), pattern(reminders.REMIND_ALL)
# What these give changes with all that the person says to us, so no yes given today can cover it.
THEIRS_ALONE = ("memory", "recall")


def is_asked_for(request: str) -> bool:
    """Not by 提醒我把周报发到群里, which is for them to do."""
    plain = folded(request)
    if reading.SLASH.fullmatch(request) or FOR_THEMSELVES.search(plain):
        return False
    return bool(TO_THE_GROUP.search(plain) or FOR_EVERYONE.search(plain))


def fit(rhythm: Rhythm, request: str, person: Person, hours: WorkingTime) -> tuple[Rhythm, str]:
    """The others in the group did not choose the time, so it has to be one at which people work."""
    is_night_shift = hours.end <= hours.start
    is_off = hours.end < rhythm.at < hours.start if is_night_shift else not hours.start <= rhythm.at <= hours.end
    if is_off or (rhythm.only_on and not hours.calendar.is_working_day(rhythm.only_on)):
        raise SkillError(_("I post to a group only in your working hours. Please choose another time."))
    if is_asked_for(request) and (where := TO_THE_GROUP.search(folded(request))):
        request = (request[: where.start()] + request[where.end() :]).strip().removeprefix("把")
    is_fixed = reading.SLASH.fullmatch(request) or reading.understood(request, person)
    if not is_fixed and reminders.subject_of(request) is None:
        raise SkillError(_("To a group I can post a reminder, or the result of a command from /help."))
    if _skill_for(request, person) in THEIRS_ALONE:
        raise SkillError(_("What I remember for you, and our own chat, I never post to a group."))
    return replace(rhythm, skips_days_off=not rhythm.only_on), request


def _skill_for(request: str, person: Person) -> str:
    if slash := reading.SLASH.fullmatch(request):
        found = reading.find(slash["name"], library.everything().skills)
        return found[0].name if found else ""
    command = reading.understood(request, person)
    return command["skill"] if command else ""
