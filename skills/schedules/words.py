"""The patterns for the words that say how often. In each, a space stands for any spacing, or none."""

import re
import unicodedata

from people.deadlines.numerals import NUMBER

LEAD_IN = r" (?:(?:请你?|麻烦你?|帮我|以后|今后|定时|在|please|on) [,:]? )*"
AND = r"(?:、|,? and|,|和|及|与|跟)"
THROUGH = r"(?:到|至|-|~|to|through)"
EVERY = r"(?:每 [个逢]?|every|each)"

WEEK = r"(?:周|星期|礼拜)"
WEEKDAY = r"[一二三四五六日天]"
ENGLISH_WEEKDAY = r"(?>(?:mon|tue|wed|thu|fri|sat|sun)(?:day|sday|nesday|rsday|urday|rs?)?s?\b)"
ANOTHER_WEEKDAY = rf"(?:(?:{AND}|{THROUGH})? 每?{WEEK}? {WEEKDAY}|(?:{AND}|{THROUGH}) 每?{WEEK}? [1-7](?![0-9]))"
MONTHLY = r"每个? 月 的?"
ORDINAL = r"[0-9]{1,2}(?:st|nd|rd|th)"
OF_EVERY_MONTH = r"of (?:every|each|the) month"

DAYS = {
    "workdays": rf"{EVERY}? 工作日(?: 每天)?|{EVERY} (?:work(?:ing)?|week|business) day|weekdays",
    "daily": r"每天|每日|天天|每(?=[早晚])|daily|(?:every|each) (?:day|(?=morning|afternoon|evening|night))",
    "weekend": rf"{EVERY} (?:周末|weekend)",
    "weekly": (
        rf"{EVERY} {WEEK} (?:的? {WEEK})? (?:{WEEKDAY}|[1-7](?![0-9]))(?: {ANOTHER_WEEKDAY})*"
        rf"|{EVERY} {ENGLISH_WEEKDAY}(?: (?:{AND}|{THROUGH}) {ENGLISH_WEEKDAY})*"
    ),
    "first_workday": rf"{MONTHLY} 第 [一1] 个工作日|(?:the )?first (?:work(?:ing)?|business) day {OF_EVERY_MONTH}",
    "last_workday": rf"{MONTHLY} 最后 [一1] 个工作日|(?:the )?last (?:work(?:ing)?|business) day {OF_EVERY_MONTH}",
    "last_day": rf"{MONTHLY} (?:最后 [一1] 天|月?[底末])|(?:the )?last day {OF_EVERY_MONTH}",
    "monthly": (
        rf"{MONTHLY} (?:{NUMBER} [号日]? {AND} )*{NUMBER} [号日]"
        rf"|(?:the )?{ORDINAL}(?: {AND} (?:the )?{ORDINAL})* {OF_EVERY_MONTH}"
        rf"|(?:every month|monthly) on the {ORDINAL}(?: {AND} (?:the )?{ORDINAL})*"
    ),
}

MORNING = r"(?:上午|早上|早晨|一大?早|(?:in the )?morning)"
PART = rf"(?:{MORNING}|凌晨|中午|下午|傍晚|晚上|夜里|(?:in the )?(?:noon|afternoon|evening|night))"
# The 10 of "9点10月的报表" is no minute.
BARE_MINUTE = r"(?:[0-9]{1,2}|[二三四五]?十[一二三四五六七八九]?)(?![0-9一二三四五六七八九年月号日个条行份台])"
CLOCK = (
    rf"(?:{NUMBER} [点时](?:钟|整| 半| [一三]刻| {NUMBER} 分(?!钟)|{BARE_MINUTE})?"
    r"|[0-9]{1,2}(?::[0-9]{2})? [ap](?:m\b|\.m\.)|[0-9]{1,2}:[0-9]{2}|[0-9]{1,2} o'clock)"
)
TIME = (
    rf"(?:{PART}? (?P<shift>上班|下班)(?:的时候|时|前|后)?"
    rf"|(?P<part>{PART}|[早晚])? (?:at|的|大概|大?约)? (?P<clock>{CLOCK})"
    rf"|(?:at )?(?P<only_part>{PART}))"
)
SOFTENER = r"(?: (?:左右|的时候|准时|定时|[之以]?前(?![一两三0-9天端台])))*"
# What ends the words for a single time: "明天下午 3 点", "半小时后".
END_OF_ONCE = rf"(?:{CLOCK}|上班|下班|(?:小时|分钟?|钟头?|半) [之以]?后|(?:hours?|minutes?|mins?|a half)\b)"
DAY_OFF = r"(?:(?:法定)?(?:节假日|假期|假日)|休息日|非工作日|周末|放假|请假)"
DAYS_OFF = rf"{DAY_OFF}(?:{AND}?{DAY_OFF}){{0,3}}"
LEFT_OUT = r"(?:的时候|时|期间)?就?(?:除外|跳过|(?:不[用要]?|别)(?:发送?|执行|提醒)|不用)了?"
EXCEPT = r"(?:except|skip(?:ping)?|(?:but )?not) (?:on )?"
SKIPPING = (
    rf"\(? (?:(?:跳过|避开|除了?|不含){DAYS_OFF}(?:以?外)?|(?:遇到?|逢)?{DAYS_OFF} {LEFT_OUT}"
    rf"|{EXCEPT}(?:holidays|weekends|days off)(?: (?:and|or) (?:holidays|weekends))?) \)?"
)
# These change the time that they follow, in ways that are not read: "9 点过 5 分", "下班前半小时", "at 9:00 at night".
MORE_OF_THE_TIME = (
    rf" [差过零] {NUMBER}|(?<=[前后]) (?:半|{NUMBER}) 个?(?:小时|分|刻)| 提前|:[0-9]"
    r"| [ap]\.?m\b| in the (?:morning|afternoon|evening)| at night| 每(?:隔|半?个?小时)"
    rf"| (?:半|{NUMBER})? 个?(?:小时|钟头|分钟)| (?:多钟?|[之以]?后) (?=再|提醒|叫)"
    r"| \(?(?:(?:next|tomorrow|on (?:the )?[0-9]\w*|utc|gmt|cet|[pec][sd]?t)\b"
    r"|(?:北京|纽约|伦敦|东京|美[国东西]|当地)时间)"
)
# An hour that is no CLOCK, after a part of the day: "早上 7.30", "早上六七点", "morning at 8".
LOOSE_HOUR = rf" (?:(?:at|around|about) [0-9]|[0-9]{{1,2}}(?:\.[0-9]{{2}}| 发| 告诉| 提醒)|{NUMBER} 到? {NUMBER} 点)"
# Conditions that a schedule cannot keep. Left in the request, they would have it come when it is not wanted.
CONDITION = (
    rf"(?:^|[,;。(]) (?:(?:遇到?|逢)?{DAYS_OFF}[则就]?(?:顺延|提前|改)|{WEEK}{WEEKDAY} {LEFT_OUT}(?!\w)"
    rf"|除了?{WEEK}{WEEKDAY}|直到|(?:持续|连续) {NUMBER} 个?[天周月次](?!\w)|{PART}? {CLOCK} [也再]|until\b)"
    rf"|{EXCEPT}{ENGLISH_WEEKDAY}"
)


def pattern(source: str) -> re.Pattern[str]:
    # Possessive, or a long list with spaces in it could be matched in exponentially many ways.
    return re.compile(source.replace(" ", r"\s*+"))


def folded(text: str) -> str:
    """In lower case and half width, and just as long, so that a place in one is the same place in the other."""
    return "".join(each if len(each := unicodedata.normalize("NFKC", char).lower()) == 1 else char for char in text)
