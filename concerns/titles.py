"""What may be said of a title: how much of it, and whether it is a sensitive topic (Z4)."""

import re
import unicodedata

from django.utils.text import Truncator

from concerns.models import SensitiveTopic
from people.models import Policy

LONGEST_TITLE = 80
DISMISSAL_PHRASES = ("辞退", "裁员", "开除")
# Chinese has no spaces, so 协调|薪酬系统 seems to hold 调薪, and 打开|除了 seems to hold 开除.
WORD_BREAKS = re.compile(r"(?<=[协联强]调)(?=薪酬)|(?<=[打展召]开)(?=除)|(?<=仲裁)(?=员)")


def headline(title: str) -> str:
    title = " ".join(title.split())
    return Truncator(title).chars(LONGEST_TITLE) if len(title) > LONGEST_TITLE else title


def sensitive_topic_in(text: str, policy: Policy) -> SensitiveTopic | None:
    """By phrase. The model can find more topics, never fewer."""
    text = WORD_BREAKS.sub(" ", _folded(text))
    phrase = next((phrase for phrase in policy.sensitive_phrases if _folded(phrase.strip()) in text), None)
    if phrase is None:
        return None
    if phrase in DISMISSAL_PHRASES:
        return SensitiveTopic.DISMISSAL
    return SensitiveTopic.PAY if "薪" in phrase else SensitiveTopic.PERSONNEL


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
