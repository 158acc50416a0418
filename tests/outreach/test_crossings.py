"""Questions, nudges, decisions and second thoughts, where they cross each other or a change in the work."""

import pytest

from facts.models import WorkItem, WorkStatus
from outreach.models import Message
from people.models import Person, WorkState
from tests.story import asked, at, cards, change, concern, escalated, overdue, sent, speaking

NUDGE = "/nudge 张三 网关迁移"


def last(world, person="zhang"):
    return cards(world, person)[-1]


def steps(world, since):
    return [each[9:] for each in sent(world, since=since)]


def undo(world, person, times=1):
    card, control = next(
        (card, each)
        for card in reversed(cards(world, person))
        for each in world.feishu.controls(card.current_content)
        if each["text"]["content"] == "撤回"
    )
    return [world.use(person, card, control) for _press in range(times)][-1]


def test_a_double_tap_takes_back_one_answer(world):
    asked(world)
    world.press("zhang", "T1", "later", until=at("19 10:00"))
    world.press("zhang", "T1", "on_it")

    assert "已经撤回" in undo(world, "zhang", times=2)
    assert concern().wait_from == at("19 10:00")


def test_taking_back_a_note_leaves_the_ladder_alone(world):
    asked(world)
    world.press("zhang", "T1", "not_mine")
    world.press("zhang", "T1", "tell", note="是王五的")
    world.run_until(at("16 13:30"))
    undo(world, "zhang")
    world.run_until(at("16 18:00"))

    assert sent(world, since="16 13:00") == ["16 13:10 escalate lead", "16 17:20 remind lead"]
    assert "王五" not in cards(world, "lead")[0].current_text


def test_a_date_goes_with_its_answer_even_after_the_words_were_withheld(world):
    asked(world)
    world.press("zhang", "T1", "later", until=at("19 10:00"), note="在等证书")
    world.press("zhang", "T1", "withhold")
    assert [(each.words, each.expected_at) for each in WorkStatus.objects.all()] == [("", at("19 10:00"))]

    undo(world, "zhang")
    assert not WorkStatus.objects.filter(is_withdrawn=False).exists()


def test_a_note_keeps_the_date_that_was_given(world):
    asked(world)
    world.press("zhang", "T1", "later", until=at("19 10:00"))
    world.press("zhang", "T1", "tell", note="在等证书")
    world.say("lead", NUDGE)

    assert "在等证书；预计 3月19日" in last(world, "lead").text


def test_words_can_be_withheld_after_a_later_answer_that_had_none(world):
    asked(world)
    world.press("zhang", "T1", "blocked", note="沙箱不稳定")
    world.press("zhang", "T1", "on_it")
    world.press("zhang", "T1", "withhold")

    assert WorkStatus.objects.get().is_withdrawn


def test_whoever_asked_is_not_told_of_a_note_that_was_withheld(world):
    world.item("T1", title="支付网关迁移方案", owner="zhang")
    world.say("lead", NUDGE)
    world.run_until(at("16 10:00"))
    world.press("zhang", "T1", "tell", note="在等证书")
    world.press("zhang", "T1", "withhold")
    world.run_until(at("16 11:00"))

    assert "没有可以转达的新进展" in last(world, "lead").text


def test_withholding_takes_the_focus_out_of_the_work_state_too(world, model):
    answer = {"question": 0, "meaning": "tell", "progress": "联调中"}
    model.script = speaking({"answers": [answer], "is_private": False, "focus": "退款接口"})
    asked(world)
    world.say("zhang", "在调退款接口")
    world.tap("zhang", "不要转达")

    assert WorkState.objects.get(person="zhang").current_focus == ""


def test_an_answer_to_a_question_is_no_correction_of_the_status_before_it(world):
    asked(world)
    world.press("zhang", "T1", "blocked", note="沙箱不稳定")
    world.run_until(at("16 13:15"))
    world.press("lead", "T1", "question", note="哪家银行")
    world.run_until(at("16 13:30"))
    world.press("zhang", "T1", "tell", note="招行")

    assert not WorkStatus.objects.filter(is_withdrawn=True).exists()


@pytest.mark.parametrize(
    ("button", "then"), [("decide", {"until": at("19 10:00")}), ("question", {"note": "要帮什么"})]
)
def test_what_a_manager_says_in_two_goes_reaches_the_owner_whole(world, button, then):
    escalated(world)
    world.press("lead", "T1", button, note="先保下单")
    world.press("lead", "T1", button, **then)
    world.run_until(at("17 12:00"))

    assert len(sent(world, since="17 11:00")) == 1
    assert all(words in last(world).text for words in ("先保下单", then.get("note", "3月19日")))


@pytest.mark.slow
def test_two_managers_who_ask_both_hear_the_answer(world):
    overdue(world)
    world.run_until(at("18 10:00"))
    world.press("head", "T1", "question", note="影响上线吗")
    world.press("lead", "T1", "question", note="卡在哪")
    world.run_until(at("18 11:00"))
    world.press("zhang", "T1", "tell", note="在等证书，不影响")
    world.run_until(at("18 12:00"))

    assert sorted(steps(world, "18 11:00")) == ["answer head", "answer lead"]


def test_a_decision_still_comes_down_when_the_manager_moves_the_date_in_the_tracker(world):
    escalated(world)
    world.press("lead", "T1", "decide", note="退款先不做")
    overdue(world, due="2026-03-27 18:00")
    world.run_until(at("17 12:00"))

    assert (steps(world, "17 11:00"), "退款先不做" in last(world).text) == (["decision zhang"], True)
    assert "请告诉我" not in last(world).text


def test_a_question_does_not_keep_an_emergency_waiting_until_morning(world):
    world.item("T1", title="订单超时", owner="zhang", kind="incident")
    world.run_until(at("16 10:00"))
    world.press("zhang", "T1", "blocked")
    world.run_until(at("16 21:00"))
    world.press("lead", "T1", "question", note="影响多大")
    world.item("T1", priority="critical")
    world.run_until(at("16 21:05"))

    assert (steps(world, "16 21:00"), "影响多大" in last(world).text) == (["ask zhang"], True)


def test_a_decision_in_the_night_is_not_repeated_in_the_morning(world):
    world.run_until(at("17 02:00"))
    world.item("T1", title="订单超时", owner="zhang", kind="incident", priority="critical")
    world.press("zhang", "T1", "blocked")
    world.press("lead", "T1", "decide", note="先回滚")
    world.run_until(at("17 03:05"))
    assert "先回滚" in last(world).text

    world.press("zhang", "T1", "later", until=at("17 15:00"))
    world.run_until(at("17 10:00"))
    assert "decision zhang" not in steps(world, "17 02:00")


def test_a_nudge_on_the_backlog_can_be_answered_late_and_that_taken_back(world):
    overdue(world, due="2026-01-05 10:00")
    world.say("lead", NUDGE)
    world.run_until(at("18 10:00"))
    world.press("zhang", "T1", "later", until=at("19 10:00"))
    assert concern().state == "quiet"

    undo(world, "zhang")
    assert concern().state == "backlog"


def test_whoever_nudged_goes_on_hearing_once_the_work_is_late(world):
    overdue(world)
    world.say("head", NUDGE)
    world.run_until(at("16 13:00"))
    world.press("zhang", "T1", "tell", note="在等证书")
    world.run_until(at("16 15:00"))
    assert ("在等证书" in last(world, "head").text, "不再" in last(world, "head").text) == (True, False)

    world.press("zhang", "T1", "done")
    world.run_until(at("16 16:00"))
    assert "已完成" in last(world, "head").text


def test_whoever_nudged_hears_that_nothing_came_from_the_manager_either(world):
    asked(world)
    world.press("zhang", "T1", "not_mine")
    world.say("boss", NUDGE)
    world.run_until(at("17 13:00"))

    assert steps(world, "16 13:00").count("answer boss") == 1


@pytest.mark.parametrize("what", ["reported done", "opted out", "with the asker"])
def test_a_nudge_that_can_ask_nobody_says_so(world, what):
    escalated(world)
    if what == "opted out":
        change(world, "zhang", interaction_policy={"allow_proactive_ping": False})
    elif what == "reported done":
        world.press("zhang", "T1", "done")
    else:
        world.press("lead", "T1", "hand_to", by="head")
    world.say("head", NUDGE)

    expected = {"reported done": "已报告完成", "opted out": "联系不上", "with the asker": "在你手上"}[what]
    assert (expected in last(world, "head").text, concern().answers.filter(meaning="nudge").count()) == (True, 0)


def test_a_nudge_says_whose_hold_it_waits_for(world):
    world.item("T1", title="支付网关迁移方案", owner="zhang")
    Person.objects.get(pk="lead").holds.create(until=at("19 10:00"))
    world.say("head", NUDGE)

    assert all(words in last(world, "head").text for words in ("李雷", "3月19日"))


def test_a_whole_card_is_dismissed_though_one_of_its_matters_has_just_ended(world):
    overdue(world, "T2", title="三月对账报表")
    overdue(world, "T3", title="退款联调")
    escalated(world)
    WorkItem.objects.filter(pk="T2").update(state="done")

    assert "已记下" in world.press("lead", None, "dismiss")
    assert [concern(each).reason for each in ("T1", "T3")] == ["dismissed"] * 2


def test_withdrawing_after_a_put_back_does_not_say_that_it_was_taken_back(world):
    asked(world)
    world.say("zhang", "等小王离职再说")
    world.run_until(at("16 14:00"))
    world.tap("boss", "恢复跟进")

    assert "已经撤回" not in world.tap("zhang", "撤回")


def test_a_reply_of_the_first_release_stored_no_buttons_and_still_finds_its_answer(world, model):
    model.script = speaking({"answers": [{"question": 0, "meaning": "done"}]})
    asked(world)
    world.say("zhang", "搞完了")
    Message.objects.update(buttons=[])
    world.run_until(at("16 15:00"))

    assert "一小时内" in world.tap("zhang", "我不是这个意思")
