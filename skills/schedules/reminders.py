"""The words of "remind me". A reminder is said back as it was given, so it needs no model and no skill role."""

import re
from datetime import timedelta

from django.utils.translation import gettext as _

from people.deadlines import length_of
from people.deadlines.numerals import NUMBER, number
from skills.kit import SkillError
from skills.schedules import words
from skills.schedules.words import folded, pattern

REMIND_ME = (
    r"(?:(?:请你?|麻烦你?|记得|一定要?|到时候?|准时|再|please) )*"
    r"(?:提醒(?:一?下)?我(?!们)(?:一[下声]|下(?![午周班个星礼月]))?|remind me\b)"
)
REMIND_ALL = r"(?:记得)?(?:提醒(?:一?下)?(?:大家|我们)|remind (?:us|everyone)\b)"
REMIND = f"(?:{REMIND_ME}|{REMIND_ALL})"
MARK = pattern(REMIND)
OPENING = pattern(rf"{words.LEAD_IN}{REMIND} [,:]? ")
CLOSING = pattern(r"(?:[\s,。.!吧哈哦]|谢谢|thanks)*")
# 磁盘满了就提醒我 needs someone to look, and 让王五提醒我 is for someone else.
NOT_PLAIN = re.compile(
    r"^/|如果|要是|的话|就|^查|查[一下查]|让|叫|告诉|转告|通知|发给?我|\b(?:if|when|check|ask|tell|send)\b"
)
NOT_ASKED = pattern(rf"(?:别|不[用要必]|谢|为(?:什么|啥)|怎么|[他她]会?|don't|why).{{0,6}}{REMIND}|{REMIND}[了过的]")
OPENS_WITH_A_TIME = pattern(
    rf"{words.LEAD_IN}(?:{NUMBER}|[半今明每早晚过]|再过|大?后天|[下本这]个?(?:{words.WEEK}|月)|{words.WEEK}|{words.PART}|工作日|[上下]班|月底"
    rf"|(?:in|at|every|each|next|today|tonight|tomorrow|daily)\b|{words.ENGLISH_WEEKDAY})"
)
UNIT = r"(?:小时|钟头?|分钟?|刻钟?|天|周|星期|hours?|minutes?|mins?|days?)"
LENGTH = rf"(?:[0-9.点个半零一二两三四五六七八九十]{{1,6}} {UNIT} ){{1,2}}"
AHEAD = pattern(
    rf"(?:提前|提早|(?:开?会|开始|之)?前) (?P<before>{LENGTH})(?=[,]? {REMIND})"
    rf"|, (?:提前|提早) (?P<after>{LENGTH})(?={CLOSING.pattern}$)"
    rf"|(?P<english>[0-9]{{1,3}} {UNIT}) (?:before(?:hand)?|earl(?:y|ier)|ahead|in advance)(?= (?:[,.]|$))"
)
# Any of these, between the time and "remind me", changes when that is wanted.
ANOTHER_TIME = pattern(rf"提[前早]|[前后][一半]|[前后] $|{words.CLOCK}|{LENGTH}[前后]|[今明当][天早晚]|{words.PART}")
AN_AFTERTHOUGHT = pattern(
    rf"(?:, (?:提[前早](?:一?[点些下]|一会儿?)?|[今明后]天|下?{words.WEEK}{words.WEEKDAY})"
    rf"|(?<!for\s)\b(?:tomorrow|tonight|on {words.ENGLISH_WEEKDAY}|next \w+))\W*$"
)
ENGLISH_TIME = re.compile(rf"\b(?:in|at|every|next|today|tonight|tomorrow)\b|\b(?:on )?{words.ENGLISH_WEEKDAY}")


def is_asked_for(text: str) -> bool:
    plain = folded(text.strip())
    is_set_out = OPENING.match(plain) or (OPENS_WITH_A_TIME.match(plain) and MARK.search(plain))
    return bool(is_set_out) and not NOT_ASKED.search(plain)


def subject_of(request: str) -> str | None:
    """What to remind them of, which may be nothing in particular. None if the request is more than a reminder."""
    plain = folded(request)
    if opening := OPENING.match(plain):
        subject = "" if CLOSING.fullmatch(plain, opening.end()) else request[opening.end() :]
        return re.sub(r"(?i)^(?:to|about|of|that) ", "", subject)
    mark = MARK.search(plain)
    if mark is None or NOT_PLAIN.search(plain[: mark.start()]):
        return None
    after = "" if CLOSING.fullmatch(plain, mark.end()) else request[mark.end() :]
    return (request[: mark.start()] + after).strip(" ,，。")


def time_first(text: str) -> list[tuple[str, str]]:
    """For a text that opens with "remind me": the ways to put its time first, each with the words that belong after."""
    if not (opening := OPENING.match(folded(text))):
        return []
    asking, rest = text[: opening.end()].strip(" ,，:："), text[opening.end() :]
    asking += " " if asking.isascii() else ""
    # English may put the time last: "remind me to call Li at 3pm".
    last = [(rest[each.start() :], asking + rest[: each.start()]) for each in ENGLISH_TIME.finditer(folded(rest))]
    return [(rest, asking), *last[:1]]


def how_far_ahead(request: str) -> tuple[timedelta, str]:
    """The 20 minutes of 开会，提前20分钟提醒我, and the request without them."""
    plain, ahead = folded(request), timedelta()
    if plain.startswith("/") or not MARK.search(plain):
        return ahead, request
    if match := AHEAD.search(plain):
        said = "".join((match["before"] or match["after"] or match["english"]).split())
        days = re.fullmatch(rf"({NUMBER})(?:天|days?)", said)
        if not (ahead := timedelta(days=number(days[1])) if days else length_of(said) or ahead):
            raise which_time()
        request, plain = (each[: match.start()] + each[match.end() :] for each in (request, plain))
    before = MARK.split(plain)[0]
    if ANOTHER_TIME.search(before) or AN_AFTERTHOUGHT.search(plain):
        raise which_time()
    return ahead, request


def which_time() -> SkillError:
    return SkillError(_("When exactly shall I remind you? Say one time, such as “tomorrow at 14:40, remind me to …”."))
