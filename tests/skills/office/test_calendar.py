from datetime import date

import pytest

from skills.models import Run
from tests.skills.chatting import allow, ask, tap
from tests.story import at, change


@pytest.fixture
def calendars(world):
    allow(world, "lead")
    world.policy(lunch_break=["12:00", "13:30"])
    return world.feishu.calendars


def test_an_agenda_has_titles_only_if_the_calendar_is_shared(world, calendars):
    calendars.add("周会", at("17 10:00"), at("17 11:00"), "ou_lead").place = "三楼"
    calendars.add("已取消的会", at("17 14:00"), at("17 15:00"), "ou_lead").is_cancelled = True
    calendars.add("团建", date(2026, 3, 17), date(2026, 3, 18), "ou_lead")
    calendars.add("前一天", date(2026, 3, 16), date(2026, 3, 17), "ou_lead")
    calendars.add("别人的面试", at("17 16:00"), at("17 17:00"), "ou_zhang")

    assert ask(world, "lead", "/agenda 明天").splitlines()[:-1] == ["3月17日 星期二 10:00–11:00  忙碌"]
    calendars.shared.add("ou_lead")
    assert ask(world, "lead", "我明天有什么会").splitlines() == [
        "3月17日 星期二 全天  团建",
        "3月17日 星期二 10:00–11:00  周会 (三楼)",
    ]
    assert "没有看到你的日程" in ask(world, "lead", "/agenda 下周")
    assert "最多看 31 天" in ask(world, "lead", "/agenda 今年")


def test_free_slots_lie_in_everyones_working_time_and_tell_nothing_else(world, calendars):
    calendars.shared.add("ou_zhang")
    calendars.add("离职面谈", at("20 16:30"), at("20 17:10"), "ou_zhang")
    change(world, "zhang", leave=[(at("19 00:00"), at("20 00:00"))])
    # At work from 13:00, Beijing time.
    change(world, "wang", timezone="Asia/Dubai")

    answer = ask(world, "lead", "/find_free_slots 张三,王五 60 3月19日到22日")

    assert answer.splitlines()[1:] == ["3月20日 星期五  13:30–16:00、17:30–19:00"]
    assert {request.path.rpartition("v4/")[2] for request in calendars.requests} == {"freebusy/list"}
    calendars.add("评审", at("20 13:00"), at("20 14:05"), "ou_lead")
    assert "14:15–16:00" in ask(world, "lead", "/find_free_slots 张三,王五 60 周五")
    assert "凑不出" in ask(world, "lead", "/find_free_slots 张三 60 周四")
    calendars.resigned.add("ou_wang")
    assert "查不到王五的日历" in ask(world, "lead", "/find_free_slots 王五")


def test_an_invitation_waits_for_its_card_and_a_lost_reply_makes_no_second_event(world, calendars):
    calendars.add("别的事", at("17 15:30"), at("17 16:30"), "ou_wang")

    card = ask(world, "lead", "/book_meeting 方案评审 明天下午3点 张三,王五 60 description=<b>带电脑</b>")

    assert "2026-03-17 星期二 15:00–16:00" in card
    assert "已有安排或不在工作时间：王五" in card
    assert len(calendars.events) == 1
    calendars.replies_to_lose.append("/events")
    assert "约好了" in tap(world, "lead")
    _, event = calendars.events.values()
    assert (event.title, event.start, event.end) == ("方案评审", at("17 15:00"), at("17 16:00"))
    assert event.people == ["ou_lead", "ou_zhang", "ou_wang"]
    assert event.description == "&lt;b&gt;带电脑&lt;/b&gt;\n\n由李雷通过清海预约。"


def test_a_relative_time_is_the_one_on_the_card_and_a_lost_invitation_is_unknown(world, calendars):
    ask(world, "lead", "/book_meeting 碰一下 半小时后 张三")
    world.run_until(at("16 09:05"))
    calendars.replies_to_lose.append("/attendees")

    assert "也许已经办成" in tap(world, "lead")
    assert [event.start for event in calendars.events.values()] == [at("16 09:30")]
    assert Run.objects.get(shortcut="book_meeting").status == "unknown"


def test_time_for_oneself_needs_no_card_but_needs_a_time(world, calendars):
    for start, refusal in {
        "明天下午": "几点开始",
        "2026-03-15T10:00": "已经过去",
        "2026-13-01T10:00": "拿不准",
    }.items():
        assert refusal in ask(world, "lead", f"/book_meeting 写方案 {start}")
    assert "约好了" in ask(world, "lead", "/book_meeting 写方案 2026-03-18T10:00")
    assert [event.people for event in calendars.events.values()] == [["ou_lead"]]
    calendars.calls_to_throttle = 1
    assert "过一分钟再试" in ask(world, "lead", "/agenda")
