"""Z4: pay and dismissal."""

import pytest

from concerns.titles import sensitive_topic_in
from facts.models import WorkStatus
from people.models import Policy
from tests.story import asked, at, cards, concern, escalated, overdue, sent


def notices(world):
    return [(line.to, line.about) for line in world.transcript() if line.kind == "sensitive"]


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("我想申请加薪", "pay"),
        ("他被解雇了", "dismissal"),
        ("我下个月离职", "dismissal"),
        ("Are there Layoffs coming?", "dismissal"),
        ("I want a pay rise", "pay"),
        ("I have resigned", "dismissal"),
        ("离职流程系统改版", None),
        ("调薪模块联调", None),
        ("增加薪资字段", None),
        ("Fix presigned URLs", None),
        ("Build the resignation workflow", None),
        ("Payroll system migration", None),
    ],
)
def test_the_phrases_catch_the_topic_and_not_work_on_its_software(text, topic):
    assert sensitive_topic_in(text, Policy()) == topic


@pytest.mark.slow
def test_it_ends_the_one_matter_that_it_names_and_for_good(world):
    world.policy(sensitive_recipient="sun")
    overdue(world, "T2", title="三月对账报表")
    escalated(world)
    world.say("zhang", "网关迁移再这样我就去劳动仲裁")
    overdue(world, due="2026-03-17 09:00")
    world.run_until(at("18 19:00"))

    assert (sent(world, since="17 11:00"), concern("T2").is_open) == (["17 11:10 sensitive sun"], True)
    assert "张三" in cards(world, "sun")[0].text
    assert "敏感" not in cards(world, "lead")[0].current_text


@pytest.mark.parametrize(
    ("taps", "told"), [([], []), (["告诉周建国"] * 2, [("boss", None)]), (["告诉周建国", "撤回"], [])]
)
def test_with_several_matters_and_none_named_it_goes_on_only_by_a_press(world, taps, told):
    overdue(world, "T2", title="三月对账报表")
    escalated(world)
    world.say("lead", "最近在忙裁员的事，晚点再看")
    for label in taps:
        world.tap("lead", label)
    world.run_until(at("17 12:00"))

    assert (notices(world), concern().is_open, concern("T2").is_open) == (told, True, True)


def test_a_note_on_such_a_topic_is_no_status_and_cannot_be_withdrawn_once_the_notice_has_gone(world):
    asked(world)
    world.press("zhang", "T1", "blocked", note="不涨薪就不做了")
    world.run_until(at("16 14:00"))

    assert (sent(world, since="16 13:00"), WorkStatus.objects.count()) == (["16 13:10 sensitive boss"], 0)
    assert "来不及了" in world.press("zhang", "T1", "withdraw")
    assert not concern().is_open


def test_withdrawing_restores_an_agreed_quiet(world):
    asked(world)
    world.press("zhang", "T1", "later", until=at("19 10:00"))
    world.say("zhang", "天天加班也不见涨薪")
    world.press("zhang", "T1", "withdraw")
    world.run_until(at("19 13:00"))

    assert (sent(world, since="16 13:00"), concern().sensitive_topic) == (["19 12:10 ask zhang"], "")


@pytest.mark.parametrize(
    ("title", "next_step"), [("整理离职同事的电脑", "16 14:00 ask zhang"), ("整理电脑", "16 18:10 remind zhang")]
)
def test_the_boss_can_put_the_matter_back(world, title, next_step):
    asked(world, title=title)
    world.say("zhang", "等小王离职再说")
    world.run_until(at("16 14:00"))
    world.tap("boss", "恢复跟进")
    assert "不能" in world.tap("boss", "恢复跟进") or "无法" in world.tap("boss", "恢复跟进")
    world.run_until(at("16 18:10"))

    assert (sent(world, since="16 14:00")[0], notices(world)) == (next_step, [("boss", "T1")])
