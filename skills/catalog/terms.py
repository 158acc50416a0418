"""Cutting text into the terms that search compares. Chinese has no spaces, so its words are met as pairs."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal

Sort = Literal["word", "character", "topic"]
Term = tuple[Sort, str]

CHINESE = re.compile(r"[\u3400-\u9fff]+")
# Any other script that parts its words with spaces.
WORDS = re.compile(r"[^\W_\u3400-\u9fff]+")
FILLER = re.compile(
    "帮我|帮忙|给我|麻烦|请问|谢谢|一下|一个|这个|那个|我们|你们|他们|咱们|能不能|可不可以|可以|是不是|有没有|怎么样|怎么|什么"
    "|时使用|使用|用于|需要|是否|或者|以及|[我你您他她它咱的了吗呢吧啊呀哈嘛么啥咋这那是在有和与或及并把被就都也还又很等个帮想要]"
)
# When something is wanted says little about what.
WHEN = re.compile(
    r"[上下本这]个?(?:周|星期|礼拜)[一二三四五六日天]?|[上下本这]个?(?:月|季度)[初底末]?|(?:周|星期|礼拜)[一二三四五六日天末]"
    r"|[今明昨前后]天|[今明昨][早晚年]|[上中下]午|[早晚]上|[月年][初底]|现在|刚才|最近|之前|时候"
)
SMALL_WORDS = frozenset(
    "a about all am an and any are as at be by can could did do does for from get has have how i if in into is it "  # noqa: SIM905
    "me my need of on or our please s should so t that the their them there this to up us use used user want was we "
    "what when where which who will with would you your".split()
)


def plain(text: str) -> str:
    """Without differences of letter case, width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def terms(text: str) -> Counter[Term]:
    text = WHEN.sub(" ", plain(text))
    words = [_stem(word) for word in WORDS.findall(text) if word not in SMALL_WORDS and not word.isdigit()]
    found: list[Term] = [("word", word) for word in words if len(word) > 1]
    found += [("topic", topic) for word in (*words, *_known_words(text)) for topic in _topics().get(word, ())]
    for run in CHINESE.findall(FILLER.sub(" ", text)):
        found += [("character", character) for character in run]
        found += [("word", first + second) for first, second in pairwise(run)]
    return Counter(found)


def _stem(word: str) -> str:
    """Only has to give "approve", "approves", "approved" and "approving" the same letters."""
    stem = re.sub(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$", "", re.sub(r"(?<=\w\w)ie[sd]$", "y", word))
    return re.sub(r"(?<=\w\w)(\w)\1$", r"\1", stem)


def _known_words(text: str) -> list[str]:
    """The topics' Chinese words in the text, less any inside a longer one: 修改 says nothing of 修."""
    found, reach = [], 0
    for start in range(len(text)):
        word = next((each for each in _by_initial().get(text[start], ()) if text.startswith(each, start)), "")
        if word and start + len(word) > reach:
            found.append(word)
            reach = start + len(word)
    return found


@cache
def _topics() -> dict[str, list[str]]:
    topics = defaultdict(list)
    for line in Path(__file__).with_name("topics.txt").read_text(encoding="utf-8").splitlines():
        for word in line.partition("#")[0].split():
            topics[_stem(word) if word.isascii() else word].append(line)
    return dict(topics)


@cache
def _by_initial() -> dict[str, list[str]]:
    """Longest first."""
    words = defaultdict(list)
    for word in sorted(filter(CHINESE.match, _topics()), key=len, reverse=True):
        words[word[0]].append(word)
    return dict(words)
