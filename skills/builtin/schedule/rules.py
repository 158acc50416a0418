import re
from typing import Any

from django.utils.translation import gettext as _

from connectors import llm
from people.models import Person
from skills import library, trust
from skills.catalog.skill import Skill
from skills.commands import reading
from skills.hooks import Review
from skills.kit import SkillError
from skills.models import Run
from skills.schedules import keeping, phrases

SCHEDULES = r"(?:定时任务|定时|schedules?)"
LISTING = re.compile(
    r"(?:(?:查看|看看|看一?下|列出|列一下|查一?下|list|show)? ?(?:我的|my)?|我(?:现在)?(?:有|设了)(?:哪些|什么))"
    rf" ?{SCHEDULES}(?:列表|有哪些)?"
)
CANCELLING = re.compile(
    rf"(?:请|帮我)?(?:取消|删除|删掉|停掉|停止|cancel|delete) ?"
    rf"(?:{SCHEDULES} ?[:：]? ?(?P<after>.+)|(?P<before>.+?) ?(?:的|那个|这个)*{SCHEDULES})"
)
# "每天九点我都会更新进度" tells us something, and asks for nothing.
ASKING = re.compile(
    r"[^我他她都会/]{0,8}?(?:/|(?:发|告诉|提醒|通知|给|帮|替)给?我(?!们)"
    r"|(?:把|查|生成).*(?:发|告诉)给?我|(?:send|tell) me\b)",
    re.IGNORECASE,
)


def review(run: Run) -> Review:
    if run.shortcut == "list_schedules":
        return Review()
    if run.request.is_scheduled:
        raise SkillError(_("A scheduled request cannot set up or cancel schedules."))
    if run.shortcut == "cancel_schedule":
        schedule = keeping.find(run.person, run.args["which"])
        return Review(needs_confirmation=trust.is_steered(run), details=schedule.summary)
    rhythm, request = keeping.plan(run.person, run.args["text"])
    _check_that_it_can_run(request, run.person)
    is_their_wish = trust.is_own_words(run, request) and not trust.is_steered(run)
    # "In half an hour" is another minute by the time it is confirmed, and details that differ refuse the run.
    return Review(needs_confirmation=not is_their_wish, details="" if rhythm.only_on else f"{rhythm} · {request}")


def _check_that_it_can_run(request: str, person: Person) -> None:
    """Better said now than every Friday."""
    if slash := reading.SLASH.fullmatch(request):
        found = reading.find(slash["name"], library.everything().skills)
        if not (found and found[1]):
            message = _("I have no command /%(name)s. /help lists what I can do for you.")
            raise SkillError(message % {"name": slash["name"]})
        skill: Skill | None = found[0]
    elif llm.is_configured():
        return
    elif command := reading.understood(request, person):
        skill = library.named(command["skill"])
    else:
        message = _("With no language model I would not understand “%(request)s”. Schedule a command from /help.")
        raise SkillError(message % {"request": request})
    if not (skill and library.may_use(person, skill)):
        raise SkillError(library.refusal())


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    if len(text) > keeping.LONGEST_REQUEST:
        return None
    plain = text.strip().rstrip("。.？?！!").lower()
    if LISTING.fullmatch(plain):
        return "list_schedules", {}
    if match := CANCELLING.fullmatch(plain):
        return "cancel_schedule", {"which": match["after"] or match["before"]}
    rest = phrases.after_days(text.strip())
    if rest is not None and ASKING.match(rest):
        return "create_schedule", {"text": text}
    return None
