"""What the model may pass on of a reply (S1), and what it may say back. No reason quotes the reply."""

import re
from collections.abc import Iterator, Sequence

from outreach.language import guard
from outreach.language.brief import Brief, Names
from outreach.language.claims import unfounded_names, unfounded_numbers
from people.deadlines.dates import unfounded_times

LONGEST_PART = 120
# This many letters in a row are their own words. English needs more of them to say as much.
QUOTED_CHINESE, QUOTED_ENGLISH = 10, 40
PRIVATE = re.compile(
    r"生病|病了|病假|住院|发烧|医院|手术|看病|抑郁|怀孕|产检|离婚|去世|孩子|老婆|老公|父亲|母亲|[我他她][爸妈]|家里"
    r"|工资|薪|加班费|奖金|不干了|跳槽|辞职|离职"
    r"|\b(?:sick|ill|illness|hospital|fever|flu|surgery|doctor|pregnan\w+|divorce|funeral|wife|husband|son|daughter"
    r"|kids?|mother|father|salary|wages?|bonus|unpaid|overtime pay|quit\w*)\b",
    re.IGNORECASE,
)
CLAIMS = re.compile(
    r"(?:已经?|我会|我来|我这就|马上)(?:帮你|为你|替你)?(?:告诉|转告|转达|通知|上报|记下|记录|关闭|更新|联系)"
    r"|\bI(?:'ve|'ll| have| will)(?: \w+)? (?:told|tell|noted?|pass(?:ed)?|notif|inform|escalat|clos|updat|record|let)",
    re.IGNORECASE,
)


def is_private(reply: str, matter: Sequence[str]) -> bool:
    """By word, unless the word is the work's own. The model can find more, never less."""
    known = " ".join(matter).casefold()
    return any(word.casefold() not in known for word in PRIVATE.findall(reply))


def faults_of_status(part: str, reply: str, matter: Sequence[str], names: Names) -> Iterator[str]:
    given = [reply, *matter]
    if len(part) > LONGEST_PART:
        yield f"It is longer than {LONGEST_PART} characters."
    if re.search(f"{guard.LINK}|{guard.MARKUP}", part):
        yield "It has a link or markup."
    if unfounded_names(part, given, names) or unfounded_numbers(part, given) or unfounded_times(part, given):
        yield "It has a name, a number or a date that neither the reply nor the matter holds."
    if is_private(part, matter):
        yield 'It gives a private reason. Say only "personal reasons".'
    length = QUOTED_ENGLISH if part.isascii() else QUOTED_CHINESE
    if (guard.runs([part], length) - guard.runs(matter, length)) & guard.runs([reply], length):
        yield "It copies their words. Say it more briefly, in your own."


def faults_of_response(
    text: str, reply: str, matter: Sequence[str], language: str, may_ask: bool, names: Names
) -> Iterator[str]:
    brief = Brief("reply", reply, "", matter, (), {"language": language}, asks=False, has_replied=True)
    yield from guard.faults(text, brief, (), names)
    if len(re.findall("[?？]", text)) > may_ask:
        yield "It may put one question at most." if may_ask else "It must ask nothing."
    if CLAIMS.search(text):
        yield "It claims or promises something that you do not decide."
    if guard.runs([text], QUOTED_ENGLISH) & guard.runs([reply], QUOTED_ENGLISH) or text == reply:
        yield "It only repeats the reply."
