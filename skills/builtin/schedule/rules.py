import re
from typing import Any

from django.utils.translation import gettext as _

from people.models import Person
from skills import trust
from skills.hooks import Review
from skills.kit import SkillError
from skills.models import Run
from skills.schedules import keeping, phrases
from skills.schedules.obstacles import obstacle_to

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
    rhythm, request = keeping.plan(run.person, run.args["text"], run.request.created_at)
    if obstacle := obstacle_to(request, run.person):
        raise SkillError(obstacle)
    is_their_wish = trust.is_own_words(run, request) and not trust.is_steered(run)
    return Review(needs_confirmation=not is_their_wish, details=f"{rhythm} · {request}")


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
