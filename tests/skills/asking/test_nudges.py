"""S3: asking now for a colleague, and bringing the answer back."""

import pytest

from facts.models import WorkItem
from tests.story import at, cards, concern, escalated, sent


@pytest.fixture
def task(world):
    world.item("T1", title="数据迁移脚本", owner="wang", due="2026-03-20 18:00")
    return world


def steps(world, since="16 09:00"):
    return [each[9:] for each in sent(world, since=since)]


@pytest.mark.parametrize(
    "text", ["/nudge 王五 数据迁移", "帮我催一下王五，数据迁移脚本，有结果告诉我", "帮我跟进王五的数据迁移脚本，周五前"]
)
def test_the_existing_task_is_asked_about_once_and_no_second_item_is_made(task, text):
    task.say("lead", text)
    task.say("head", "/nudge 王五 迁移脚本")
    task.run_until(at("16 10:00"))
    task.press("wang", "T1", "tell", note="还差一轮验证")
    task.run_until(at("18 10:00"))

    assert (sorted(steps(task)), WorkItem.objects.count()) == (["answer head", "answer lead", "ask wang"], 1)
    assert "李雷、吴敏想了解" in cards(task, "wang")[0].text
    assert "还差一轮验证" in cards(task, "lead")[-1].text


def test_with_no_answer_the_asker_hears_so_and_a_late_answer_still_goes_back(task):
    task.say("lead", "/nudge 王五 数据迁移")
    task.run_until(at("18 10:00"))
    assert steps(task) == ["ask wang", "remind wang", "answer lead"]

    task.press("wang", "T1", "done")
    task.run_until(at("18 11:00"))
    assert "王五：已完成" in cards(task, "lead")[-1].text


def test_a_nudged_task_is_still_chased_when_it_falls_due(task):
    task.say("lead", "/nudge 王五 数据迁移")
    task.run_until(at("23 11:00"))

    assert (steps(task, since="20 00:00"), concern().topic) == (["ask wang"], "overdue")


def test_the_asker_hears_if_the_source_settles_it_first(task):
    task.say("lead", "/nudge 王五 数据迁移")
    task.item("T1", state="done")
    task.run_until(at("16 10:00"))

    assert steps(task) == ["answer lead"]


def test_a_nudge_leaves_the_ladder_where_it_was(world):
    escalated(world)
    world.say("head", "/nudge 张三 网关迁移")
    world.run_until(at("17 12:00"))
    world.press("zhang", "T1", "tell", note="在等证书")
    world.run_until(at("17 15:00"))

    assert steps(world, since="17 11:00") == ["ask zhang", "answer head", "remind lead"]


@pytest.mark.parametrize(
    ("person", "words", "why"),
    [("zhao", "数据迁移", "只能替你问你下属"), ("lead", "迁移方案", "数据迁移脚本"), ("lead", "年会", "还没有去问")],
)
def test_nobody_is_asked_for_a_stranger_or_on_a_guess(task, person, words, why):
    task.say(person, f"/nudge 王五 {words}")
    task.run_until(at("16 10:00"))

    assert (why in cards(task, person)[-1].text, steps(task)) == (True, [])


@pytest.mark.parametrize("is_quoted", [True, False])
def test_a_reply_to_a_passed_on_message_goes_back_once_and_only_on_a_press(world, is_quoted):
    world.say("lead", "/send 张三 下午开会吗")
    world.say("zhang", "可以的", quoting=cards(world, "zhang")[0].message_id if is_quoted else "")
    assert "可以的" not in cards(world, "lead")[-1].text

    for _press in range(2):
        world.tap("zhang", "转告李雷")
    assert [each.text[-3:] for each in cards(world, "lead")[1:]] == ["可以的"]
