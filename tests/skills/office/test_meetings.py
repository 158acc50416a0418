"""Moving and cancelling meetings, and their rooms."""

import pytest

from skills.builtin.office_ops.calendar import rooms
from skills.models import Run
from tests.skills.chatting import CANCEL, allow, ask, tap
from tests.story import at


@pytest.fixture
def calendars(world, monkeypatch):
    allow(world, "lead")
    monkeypatch.setattr(rooms, "PAUSES", (0, 0))
    world.feishu.calendars.rooms = {"大厅": 40, "青海湖": 6, "电话间": 1}
    return world.feishu.calendars


@pytest.fixture
def review(world, calendars):
    ask(world, "lead", "/book_meeting 方案评审 周三下午3点 张三 60")
    tap(world, "lead")
    [event] = calendars.events.values()
    return event


@pytest.mark.parametrize(
    ("said", "start", "end"),
    [
        ("把周三下午3点的会改到3点半", "18 15:30", "18 16:30"),
        ("把评审会改到周五", "20 15:00", "20 16:00"),
        ("/move_meeting 周三 明天上午10点 30", "17 10:00", "17 10:30"),
    ],
)
def test_a_meeting_moves_after_one_card_and_keeps_what_was_not_said(world, review, said, start, end):
    card = ask(world, "lead", said)

    assert "2026-03-18 星期三 15:00–16:00" in card
    assert f"{start[3:]}–{end[3:]}" in card
    assert "已有安排" not in card
    assert review.start == at("18 15:00")
    assert "已改期" in tap(world, "lead")
    assert (review.start, review.end) == (at(start), at(end))


def test_a_meeting_is_cancelled_once_and_only_by_whoever_booked_it(world, calendars, review):
    allow(world, "zhang")
    calendars.add("别人约的会", at("18 10:00"), at("18 11:00"), "ou_zhang")
    assert "替你约的" in ask(world, "zhang", "/cancel_meeting 方案评审")

    ask(world, "lead", "取消周三的会")
    tap(world, "lead", CANCEL)
    assert not review.is_cancelled
    assert "张三" in ask(world, "lead", "取消周三的会")
    assert "已取消" in tap(world, "lead")

    assert review.is_cancelled
    assert "替你约的" in ask(world, "lead", "取消周三的会")


def test_a_meeting_that_is_not_plainly_meant_is_asked_about(world, review):
    ask(world, "lead", "/book_meeting 写方案 周三上午10点")

    for which in ("周三的会", "明天的评审", "周三下午4点的会", "周三上午的评审"):
        assert "哪个会" in ask(world, "lead", f"/cancel_meeting {which}")
    assert "拿不准" in ask(world, "lead", "/move_meeting 评审 半小时后")
    assert "已改期" in ask(world, "lead", "/move_meeting 周三上午的会 11点")


def test_a_meeting_that_a_guest_changed_meanwhile_is_left_alone(world, review):
    ask(world, "lead", "/cancel_meeting 评审")
    review.start, review.end = at("19 15:00"), at("19 16:00")

    assert "没有执行" in tap(world, "lead")
    assert not review.is_cancelled


def test_a_lost_answer_is_unknown_and_not_repeated(world, calendars, review):
    ask(world, "lead", "/cancel_meeting 评审")
    real = calendars.answer
    calendars.answer = lambda request, body: (
        request.method == "DELETE" and calendars.replies_to_lose.append("_0"),
        real(request, body),
    )[1]

    tap(world, "lead")

    assert Run.objects.first().status == "unknown"
    assert [request.method for request in calendars.requests].count("DELETE") == 1


def test_the_smallest_free_room_is_booked_on_the_meetings_one_card(world, calendars):
    assert "青海湖" in ask(world, "lead", "/book_meeting 评审 明天下午3点 张三 room=任意")
    assert "会议室：青海湖" in tap(world, "lead")

    assert [each.rooms for each in calendars.events.values()] == [{"青海湖": "accept"}]
    assert ask(world, "lead", "/rooms 明天下午3点 30 2").endswith("：大厅（40 人）")
    assert "没有找到" in ask(world, "lead", "/book_meeting 面试 明天下午3点 room=青海湖")
    assert "大厅、青海湖" in ask(world, "lead", "/book_meeting 面试 明天下午3点 room=洱海")
    assert len(calendars.events) == 1


@pytest.mark.parametrize(("answer", "told"), [("decline", "拒绝了"), ("needs_action", "还没有确认")])
def test_a_room_that_has_not_accepted_is_not_said_to_be_booked(world, calendars, review, answer, told):
    calendars.rooms_answer = answer

    assert told in ask(world, "lead", "/book_room 评审")


def test_a_room_moves_with_its_meeting_if_it_is_free(world, calendars, review):
    assert "会议室：青海湖" in ask(world, "lead", "/book_room 评审")
    assert "已经有会议室" in ask(world, "lead", "/book_room 评审")
    calendars.add("别的会", at("18 16:30"), at("18 17:00")).rooms["青海湖"] = "accept"

    assert "已被占用" in ask(world, "lead", "/move_meeting 评审 4点")
    ask(world, "lead", "/move_meeting 评审 3点半")

    assert "会议室：青海湖" in tap(world, "lead")
