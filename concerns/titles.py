"""What may be said of a title: how much of it, and whether it is a sensitive topic (Z4)."""

import re
import unicodedata
from functools import cache

from django.utils.text import Truncator

from concerns.models import SensitiveTopic
from people.models import Policy
from people.models.policy import PHRASES_OF_DISMISSAL, PHRASES_OF_PAY

LONGEST_TITLE = 80
# Chinese has no spaces, so 协调|薪酬系统 seems to hold 调薪, and 打开|除了 seems to hold 开除.
WORD_BREAKS = re.compile(
    r"(?<=[协联强]调)(?=薪酬)|(?<=[打展召]开)(?=除)|(?<=仲裁)(?=员)|(?<=[增添追]加)(?=薪)|(?<=[分隔距]离)(?=职)"
)
# Building the software that handles pay, or that handles leavers, is work like any other.
SOFTWARE = (
    r"(?:员工|人员|申请|审批|管理|交接|计算|流程){0,3}(?:系统|模块|功能|接口|页面|表单|字段|组件)"
    r"|\w*(?: \w+)? (?:system|module|feature|api|page|form|field|workflow|calculator)s?\b"
)


def headline(title: str) -> str:
    title = " ".join(title.split())
    return Truncator(title).chars(LONGEST_TITLE) if len(title) > LONGEST_TITLE else title


def sensitive_topic_in(text: str, policy: Policy) -> SensitiveTopic | None:
    """By phrase. The model can find more topics, never fewer."""
    text = WORD_BREAKS.sub(" ", _folded(text))
    phrase = next((each for each in policy.sensitive_phrases if _pattern(each).search(text)), None)
    if phrase is None:
        return None
    if phrase in PHRASES_OF_DISMISSAL:
        return SensitiveTopic.DISMISSAL
    return SensitiveTopic.PAY if phrase in PHRASES_OF_PAY or "薪" in phrase else SensitiveTopic.PERSONNEL


def is_discreet(policy: Policy, *names: str) -> bool:
    """Of a title and its project. They count by themselves: work that is not late has had no concern to mark it."""
    return sensitive_topic_in("\n".join(names), policy) is None


@cache
def _pattern(phrase: str) -> re.Pattern[str]:
    """An English phrase starts a word, or a presigned link would be a resignation."""
    phrase = _folded(phrase.strip())
    start = "(?<![a-z])" if phrase[0].isascii() else ""
    return re.compile(f"{start}{re.escape(phrase)}(?!{SOFTWARE})", re.ASCII)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
