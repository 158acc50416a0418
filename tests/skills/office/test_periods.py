from datetime import date

import pytest

from skills.builtin.office_ops.periods import period_of

WEDNESDAY = date(2026, 3, 18)


@pytest.mark.parametrize(
    ("phrase", "days"),
    [
        ("本周", "2026-03-16 ~ 2026-03-22"),
        ("上个礼拜", "2026-03-09 ~ 2026-03-15"),
        ("上上周五", "2026-03-06"),
        ("昨天", "2026-03-17"),
        ("这个月", "2026-03-01 ~ 2026-03-31"),
        ("上个月", "2026-02-01 ~ 2026-02-28"),
        ("Last quarter", "2025-10-01 ~ 2025-12-31"),
        ("去年", "2025-01-01 ~ 2025-12-31"),
        ("最近 7 天", "2026-03-12 ~ 2026-03-18"),
        ("十二月份", "2025-12-01 ~ 2025-12-31"),
        ("2024年2月", "2024-02-01 ~ 2024-02-29"),
        ("2026-03-01～2026-03-15", "2026-03-01 ~ 2026-03-15"),
        ("从2月10日到15日", "2026-02-10 ~ 2026-02-15"),
        ("12月20日至1月5日", "2025-12-20 ~ 2026-01-05"),
        ("1月到12月", "2026-01-01 ~ 2026-12-31"),
        ("3月1日到今天", "2026-03-01 ~ 2026-03-18"),
        *((phrase, "None") for phrase in ("3月15日到3月1日", "2月30日", "13月", "最近0天", "最近", "本周和上周", "")),
    ],
)
def test_periods(phrase, days):
    assert str(period_of(phrase, WEDNESDAY)) == days


def test_a_calendar_takes_a_date_with_no_year_for_the_nearest():
    assert str(period_of("1月4日", date(2026, 12, 28), days_ahead=183)) == "2027-01-04"
    assert str(period_of("12月24日", date(2026, 12, 28), days_ahead=183)) == "2026-12-24"
