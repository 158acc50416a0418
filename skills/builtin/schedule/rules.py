import re
from typing import Any

from django.utils.translation import gettext as _

from people.models import Person
from skills import library, trust
from skills.hooks import Review
from skills.kit import SkillError
from skills.models import Run
from skills.schedules import groups, keeping, phrases, reminders
from skills.schedules.obstacles import obstacle_to
from skills.schedules.rhythm import Rhythm
from skills.schedules.words import folded

SCHEDULES = r"(?:定时任务|定时|提醒|schedules?|reminders?)"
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
    rhythm, request, group = planned(run)
    if obstacle := obstacle_to(request, run.person):
        raise SkillError(obstacle if run.person.skill_role_in_force else library.refusal())
    details = f"{rhythm} · {request}"
    if group:
        return Review(True, details + "\n" + _("Everyone in the group will read the result each time, files included."))
    return Review(trust.is_steered(run) or not _is_as_they_said(run, rhythm, request), details)


def planned(run: Run) -> tuple[Rhythm, str, str]:
    """The time, the request, and the group that it posts to, if any."""
    text, person = run.args["text"], run.person
    if run.shortcut == "set_reminder" and not reminders.MARK.search(folded(text)):
        text = ("remind me " if text.isascii() else "提醒我") + text
    rhythm, request = keeping.plan(person, text, run.request.created_at)
    if not (run.shortcut == "schedule_for_group" or groups.is_asked_for(request)):
        return rhythm, request, ""
    if not run.request.group:
        raise SkillError(_("To have me post to a group, mention me in that group and ask there."))
    if not person.skill_role_in_force:
        raise SkillError(library.refusal())
    return *groups.fit(rhythm, request, person, keeping.hours_of(person)), run.request.group


def _is_as_they_said(run: Run, rhythm: Rhythm, request: str) -> bool:
    """The model may pass on only part of the time, and leave out the 提前20分钟."""
    if run.request.command:
        return True
    try:
        said, asked = keeping.plan(run.person, run.request.text, run.request.created_at)
    except SkillError:
        return trust.is_own_words(run, run.args["text"])
    return said == rhythm and (asked == request or trust.is_own_words(run, request))


def understand(text: str, person: Person) -> tuple[str, dict[str, Any]] | None:
    if len(text) > keeping.LONGEST_REQUEST:
        return None
    plain = text.strip().rstrip("。.？?！!").lower()
    if LISTING.fullmatch(plain):
        return "list_schedules", {}
    if match := CANCELLING.fullmatch(plain):
        return "cancel_schedule", {"which": match["after"] or match["before"]}
    rest = phrases.after_days(text.strip())
    if reminders.is_asked_for(text) or (rest is not None and (ASKING.match(rest) or groups.is_asked_for(rest))):
        return "create_schedule", {"text": text}
    return None
