from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import pytest

from people.calendar import Calendar, is_published
from people.worktime import WorkingTime
from tests.story import at, change, overdue, sent

LUNCH = (time(12), time(13, 30))


@pytest.mark.parametrize(
    ("hours", "start", "span", "end"),
    [
        (WorkingTime(), "16 18:00", 2, "17 10:00"),
        (WorkingTime(), "16 17:00", 2, "16 19:00"),
        (WorkingTime(), "20 18:45", 0.5, "23 09:15"),
        (WorkingTime(), "21 03:00", 0, "21 03:00"),
        (WorkingTime(lunch_break=LUNCH), "16 11:00", 2, "16 14:30"),
        (
            WorkingTime(leaves=[(at("16 10:00"), at("18 12:00")), (at("17 09:00"), at("17 10:00"))]),
            "16 09:00",
            2,
            "18 13:00",
        ),
        (WorkingTime(start=time(22), end=time(6)), "21 05:00", 2, "23 23:00"),
        (WorkingTime(start=time(0), end=time(0), calendar=Calendar("every_day")), "21 23:00", 26, "23 01:00"),
        (
            WorkingTime(calendar=Calendar(exceptions={date(2026, 3, 17): False, date(2026, 3, 21): True})),
            "16 19:00",
            31,
            "21 10:00",
        ),
    ],
)
def test_working_hours_are_counted_only_while_at_work(hours, start, span, end):
    assert hours.after(at(start), span) == at(end)


def test_an_hour_lost_to_summer_time_is_not_counted():
    london = ZoneInfo("Europe/London")
    always = WorkingTime(london, time(0), time(0), Calendar("every_day"))

    assert always.after(datetime(2026, 3, 29, tzinfo=london), 3) == datetime(2026, 3, 29, 4, tzinfo=london)


@pytest.mark.parametrize(
    ("kind", "day", "works"),
    [
        ("china", date(2026, 10, 10), True),
        ("china", date(2026, 10, 7), False),
        ("china", date(2027, 1, 31), True),
        ("weekdays", date(2026, 10, 10), False),
        ("weekdays", date(2026, 10, 7), True),
    ],
)
def test_the_chinese_calendar_has_holidays_and_make_up_days(kind, day, works):
    assert Calendar(kind).is_working_day(day) is works


def test_a_year_without_published_holidays_raises_a_warning(caplog):
    assert Calendar().is_working_day(date(2071, 3, 16))
    assert is_published(2026)
    assert "No published holidays for 2071" in caplog.text


def test_a_card_waits_out_the_lunch_break(world):
    world.policy(lunch_break=["12:05", "13:30"])
    overdue(world)
    world.run_until(at("16 15:00"))

    assert sent(world) == ["16 13:30 ask zhang"]


def test_leave_entered_or_cancelled_later_moves_a_running_wait(world):
    overdue(world)
    world.run_until(at("16 13:00"))
    change(world, "zhang", leave=[(at("16 14:00"), at("20 09:00"))])
    world.run_until(at("17 09:00"))
    change(world, "zhang", leave=[(at("16 14:00"), at("17 09:00"))])
    world.run_until(at("17 12:00"))

    assert sent(world) == ["16 12:10 ask zhang", "17 11:20 remind zhang"]
