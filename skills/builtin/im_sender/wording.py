"""Where the asking ends and the message begins."""

import re
from collections.abc import Iterable

from skills.contacts.search import search, split_name

PLEASE = r"(?:请|麻烦)?你?(?:帮我|帮忙|替我)?"
TELL = r"(?:告诉|转告|通知|提醒)(?:一下)?\s*"
TO = r"(?:给|跟|和)\s*"
SAY = r"\s*(?:发[个条]?消息[，,]?说|说一[声下]|发[个条]?消息(?=[\s:：])|说)"
PAUSE = r"[\s:：,，]"
WITH_A_VERB = re.compile(rf"{PLEASE}{TO}(?P<name>\S{{1,20}}?){SAY}{PAUSE}+(?P<text>.+)", re.DOTALL)
NAME_THEN_TEXT = re.compile(rf"{PLEASE}{TELL}(?P<rest>.+)", re.DOTALL)
# Whatever stands before the colon is taken for a name, so that a wrong one is answered and not passed over.
DESCRIBED = re.compile(
    rf"{PLEASE}(?P<verb>{TELL})(?![你您我]|大家|一下)(?P<name>[^\s:：,，]{{1,20}}?)(?:一[声下])?\s*(?P<pause>[:：,，])\s*(?P<text>.+)",
    re.DOTALL,
)
# After a name, these make it part of a longer phrase: 王五的经理, 王五和赵六.
RUNS_ON = ("的", "了", "和", "跟", "与", "及", "、", "们")


def read(said: str) -> tuple[str, str] | None:
    """The name and the message in a plain sentence."""
    if match := WITH_A_VERB.fullmatch(said):
        return match["name"], match["text"]
    if match := NAME_THEN_TEXT.fullmatch(said):
        name, rest = split_name(match["rest"])
        text = re.sub(f"^{PAUSE}+", "", rest)
        if name and text and not text.startswith(RUNS_ON):
            return name, text
    if match := DESCRIBED.fullmatch(said):
        # 通知已经发了：见群 and 告诉过了，没回 are statements.
        is_plainly_asked = match["verb"].startswith(("告诉", "转告")) and match["pause"] in ":："
        if (is_plainly_asked and not re.search("[了过]", match["name"])) or search(match["name"]).person_ids:
            return match["name"], match["text"]
    return None


def is_all_of_it(said: str, names: Iterable[str], text: str, was_understood: bool) -> bool:
    """Whether the sentence is nothing but "tell NAME" and this text.

    加班 out of 今天不用加班 is their word but not their message. With no model, nothing has understood
    告诉王五之前先问我, so there the text has to be set off from the name.
    """
    name = "@?(?:{})".format("|".join(map(re.escape, names)))
    # The space that Feishu puts after a mention sets nothing off.
    set_off = rf"{PAUSE}*" if was_understood else r"\s*[:：,，]\s*" if "@" in said else rf"{PAUSE}+"
    asking = rf"{PLEASE}(?:{TELL}{name}(?:一[声下])?{set_off}|{TO}{name}{SAY}{PAUSE}*)"
    whole = rf"(?:{asking})?[“\"「]?{re.escape(text)}[\s。.!！”\"」]*"
    return bool(re.fullmatch(whole, said)) and not _may_be_for_others(text)


def _may_be_for_others(text: str) -> bool:
    """As in 通知王五，赵六开会, or with a second 告诉 further on."""
    starts = [0, *(match.end() for match in re.finditer(TELL, text))]
    return text.startswith(RUNS_ON) or any(split_name(text[start:])[0] for start in starts[:5])
