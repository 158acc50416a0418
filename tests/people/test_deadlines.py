import random
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from people.calendar import Calendar
from people.deadlines import resolve_deadline
from people.models import Policy
from people.worktime import WorkingTime

OFFICE = WorkingTime()
WEDNESDAY = "03-18 10:00"


def resolve(phrase, said=WEDNESDAY, hours=OFFICE):
    said_at = datetime.fromisoformat(f"2026-{said}").replace(tzinfo=hours.zone).astimezone(UTC)
    moment = resolve_deadline(phrase, said_at, hours)
    return moment and f"{moment.astimezone(hours.zone):%m-%d %H:%M}"


MEANINGS = {
    "03-18 10:15": ["一刻钟", "15分钟后", "十五分钟内", "in 15 mins"],
    "03-18 10:30": ["半小时", "半个钟头后", "十点半", "half an hour"],
    "03-18 11:50": ["1小时50分钟后", "一个钟头五十分", "in 1 hour 50 minutes"],
    "03-18 11:30": ["一点五小时后", "1.5小时", "一个半钟", "an hour and a half", "一个半小时", "11:30"],
    "03-18 12:00": ["两小时后", "中午前", "上午", "12点", "noon", "in 2 hours"],
    "03-18 13:00": ["中午1点", "下午一点"],
    "03-18 15:00": ["3点前", "３点之前", "下午三点左右", "15:00", "by 3pm", "今天 15 点"],
    "03-18 19:00": ["今天", "今天内", "下班前", "下午", "周三", "18号", "EOD", "by end of day", "today"],
    "03-18 20:00": ["8点", "今晚八点", "tonight at 8pm"],
    "03-18 23:59": ["今晚", "今天晚上", "tonight"],
    "03-19 00:00": ["今晚12点"],
    "03-19 09:00": ["明天上班前", "明早九点", "明天9点"],
    "03-19 10:05": ["明天十点零五", "明天10点5分"],
    "03-19 12:00": ["明早", "明天上午", "明天一早", "tomorrow morning"],
    "03-19 19:00": ["明天", "最晚明天吧", "明天下午", "下个工作日", "tomorrow", "EOD tomorrow", "in a day"],
    "03-20 15:00": ["周五3点", "周五三点", "3pm on Friday", "3月20日 15:00"],
    "03-20 19:00": ["周五前", "本周五", "后天下班前", "3月20号", "三月二十日", "20号", "两天内", "这周", "周末前"],
    "03-21 19:00": ["大后天", "3天内", "3日内", "2026-03-21", "3/21", "March 21st", "21 March", "the 21st", "Sat"],
    "03-22 19:00": ["周末", "星期天", "this weekend"],
    "03-23 10:00": ["下周一上午十点", "下周一十点", "next Monday 10am", "Monday at 10:00"],
    "03-23 19:00": ["周一", "三个工作日内", "in 3 business days"],
    "03-25 19:00": ["下周三", "下个礼拜三", "一周后", "Wednesday next week"],
    "03-27 19:00": ["下周内", "end of next week"],
    "03-31 19:00": ["月底", "本月底前", "3月底", "end of the month"],
    "04-01 19:00": ["下下周三", "1号"],
    "04-07 19:00": ["清明节后"],
    "04-30 19:00": ["下月底", "五一前"],
}
NOT_DEADLINES = """
    这两天 过两天 尽快 下周 下个月 月初 节后 一两天 两三天 三五天 晚一点 明天晚一点 明天早一点 一会儿 前 后 0天
    昨天 上周五 这周一 3天前 两小时前 17号 3月10号 2025-03-20 2030-01-01 上午9点 2月30号 13月1号 32号 周八
    明天25点 上午15点 3点70 三点五 明天8点 3/4 周四或周五 明天或者后天 不是明天 明天以后 周五之后 明天开完会 国庆后
    soon asap later yesterday month sunny
"""


@pytest.mark.parametrize(("expected", "phrases"), MEANINGS.items())
def test_phrases_said_on_a_wednesday_morning(expected, phrases):
    assert {phrase: resolve(phrase) for phrase in phrases} == dict.fromkeys(phrases, expected)


def test_vague_past_and_half_understood_phrases_are_not_guessed():
    phrases = [*NOT_DEADLINES.split(), "", "next week", "tomorrow or Friday", "2 days ago"]
    assert {phrase: resolve(phrase) for phrase in phrases if resolve(phrase)} == {}


@pytest.mark.parametrize(
    ("phrase", "said", "expected"),
    [
        ("3点前", "03-18 16:00", None),
        ("今天", "03-18 20:00", "03-18 23:59"),
        ("下班前", "03-18 20:00", None),
        ("明天", "03-19 07:00", "03-20 19:00"),
        ("下周一", "03-22 10:00", "03-23 19:00"),
        ("三个工作日内", "09-30 10:00", "10-10 19:00"),
        ("本周内", "10-08 10:00", "10-10 19:00"),
        ("月底", "05-20 10:00", "05-29 19:00"),
        ("月底", "05-30 10:00", "05-31 19:00"),
        ("1月5号", "12-28 10:00", "01-05 19:00"),
        ("节后", "04-22 10:00", "05-06 19:00"),
        ("节后", "10-03 10:00", "10-08 19:00"),
        ("节后", "10-08 10:00", None),
        ("节后", "09-22 10:00", None),
        ("节后", "09-26 10:00", "09-28 19:00"),
        ("国庆后", "09-22 10:00", "10-08 19:00"),
        ("节前", "02-10 10:00", "02-14 19:00"),
        ("节前", "10-03 10:00", None),
    ],
)
def test_the_time_of_the_message_and_the_calendar_count(phrase, said, expected):
    assert resolve(phrase, said) == expected


def test_the_company_s_own_calendar_counts():
    extra_day_off = WorkingTime(calendar=Calendar(exceptions={date(2026, 10, 8): False}))
    assert resolve("节后", "09-29 10:00", extra_day_off) == "10-09 19:00"
    assert resolve("节后", "09-29 10:00", WorkingTime(calendar=Calendar(Policy.Calendar.WEEKDAYS))) is None


def test_a_person_s_own_zone_and_hours_count():
    new_york = WorkingTime(zone=ZoneInfo("America/New_York"), end=time(17))
    assert resolve("tomorrow", "03-07 22:00", new_york) == "03-08 17:00"
    nights = WorkingTime(start=time(22), end=time(6))
    assert resolve("下班前", "03-18 02:00", nights) == "03-18 06:00"
    assert resolve("下班前", "03-18 23:00", nights) == "03-19 06:00"
    assert resolve("3点前", "03-18 23:00", nights) == "03-19 03:00"


def test_no_jumble_of_words_raises_or_lands_in_the_past():
    words = [*"今明天下个周月底末号点半前后内十三两零07:/.晚节年", "31", "99", "999", "工作日", "小时", "am", "a"]
    chance = random.Random(1)
    for _ in range(5000):
        said_at = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=chance.randrange(525_600))
        moment = resolve_deadline("".join(chance.choices(words, k=chance.randint(1, 4))), said_at, OFFICE)
        assert moment is None or moment > said_at
