"""Reading a choice from a numbered list: 1, 第二个, 最后一个, 技术部那个."""

import re
from collections.abc import Sequence

from people.deadlines.numerals import NUMBER, number
from skills.contacts.search import squeeze

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
LEAD_IN = re.compile(r"^(?:我?[选要]择?|就是?|是|发?给|the|number|no\.)+")
TRAIL_OFF = re.compile(r"(?:[吧啊呀哈。.!,)、]|就行|就好|谢谢|please)+$")
THAT_ONE = re.compile(r"的?[那这]一?[个位]人?|的$|one$|^onein")
# Without 第, 两个 and 三位 are counts.
POSITION = re.compile(rf"(?P<from_end>倒数)?(?P<nth>第)?(?!两)(?P<number>{NUMBER})(?(nth)[个位项]?人?|号?)")
FIRST, LAST = ("最上面", "最前面", "头一个"), ("最后", "最后一个", "最后一位", "最下面", "last")
OF_TWO = {"上面": 0, "前面": 0, "前一个": 0, "前者": 0, "下面": 1, "后面": 1, "后一个": 1, "后者": 1}
LONGEST = 40


def select(text: str, candidates: Sequence[dict[str, str]]) -> list[int] | None:
    """The places of the candidates that the text could mean. None if it is no attempt to choose."""
    if len(text) > LONGEST:
        return None
    said = _tidy(text)
    words = THAT_ONE.sub("", said)
    if (place := _place(words, len(candidates))) is not None:
        return [place] if 0 <= place < len(candidates) else []
    if fitting := _described(words, candidates):
        return fitting
    return [] if re.search("[那这]一?[个位]人?$", said) else None


def is_by_place(text: str) -> bool:
    """Such words would suit any list."""
    return _place(THAT_ONE.sub("", _tidy(text)), count=0) is not None


def _tidy(text: str) -> str:
    return TRAIL_OFF.sub("", LEAD_IN.sub("", squeeze(text)))


def _place(words: str, count: int) -> int | None:
    if match := POSITION.fullmatch(words):
        return count - number(match["number"]) if match["from_end"] else number(match["number"]) - 1
    if words in ORDINALS:
        return ORDINALS.index(words)
    if words in OF_TWO:
        return OF_TWO[words] if count == 2 else -1
    return 0 if words in FIRST else count - 1 if words in LAST else None


def _described(words: str, candidates: Sequence[dict[str, str]]) -> list[int]:
    """Every word has to fit, so that 不是技术部那个 chooses nobody."""
    if named := [place for place, each in enumerate(candidates) if squeeze(each["name"]) == words]:
        return named
    fitting = []
    for place, each in enumerate(candidates):
        rest = re.sub("[的(),]", "", words.replace(squeeze(each["name"]), ""))
        if len(rest) > 1 and rest in squeeze(each["department"] + each["title"]):
            fitting.append(place)
    return fitting
