"""Whether the model's words hold a name, a number or a date that it was not given."""

import re
import unicodedata
from collections.abc import Sequence

from outreach.language.brief import Names
from people.deadlines.numerals import DIGITS, NUMBER, number

SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡杜苏魏吕丁沈姚卢姜崔钟谭陆汪范廖贾韦"
)
# 老王, 王总, 王经理: how a colleague is named who may be in no roster.
FAMILIAR = re.compile(f"[老小][{SURNAMES}](?![围期末])|[{SURNAMES}](?:总(?![结体是共计])|经理|主管|老师|[哥姐])")
CAPITALISED = re.compile(r"(?<=[a-z,] )(?!I\b|Qinghai|HR\b)[A-Z][a-z]+")
COUNTED = re.compile(f"(?<![上下这那每另])(?!一)({NUMBER})(?=[个天周次人万件项])")
TENTHS = re.compile(r"[一二两三四五六七八九]{1,2}(?=成)")


def unfounded_names(text: str, given: Sequence[str], names: Names) -> list[str]:
    known = _plain(" ".join(given))
    return [
        each
        for each in (*names(text), *FAMILIAR.findall(text), *CAPITALISED.findall(text))
        if _plain(each) not in known
    ]


def unfounded_numbers(text: str, given: Sequence[str]) -> set[int]:
    known = _plain(" ".join(given))
    said = _numbers(known) | {number(each) for each in re.findall(NUMBER, known)}
    return _numbers(_plain(text)) - said - ({50} if re.search("半|half", known) else set())


def _numbers(text: str) -> set[int]:
    """七八成 is 70 and 80."""
    tenths = {DIGITS[digit] * 10 for each in TENTHS.findall(text) for digit in each}
    return tenths | {int(each) for each in re.findall(r"[0-9]{1,12}", text)} | set(map(number, COUNTED.findall(text)))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
