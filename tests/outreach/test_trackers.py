"""What people say reaches the tracker (S4), and a row that vanishes for a while keeps what they said (N9)."""

from datetime import date

import pytest

from facts.items import put_item
from facts.models import Source, WorkItem
from tests.story import asked, at, cards, concern, sent


@pytest.fixture
def task(world):
    """Monday 13:00. 张三 was asked at 11:10."""
    task = world.feishu.tasks.add_task("支付", "对账", "ou_zhang", due=date(2026, 3, 13))
    Source.objects.create(
        name="支付", kind="task_list", address=world.feishu.tasks.add_list("支付"), is_written_to=True
    )
    world.run_until(at("16 13:00"))
    task.item = WorkItem.objects.get().pk
    return task


@pytest.mark.slow
def test_done_completes_it_there_once_unless_it_is_taken_back_in_time(world, task):
    (card,) = cards(world, "zhang")
    assert "也会写入任务系统" in card.text
    world.press("zhang", task.item, "done")
    world.use("zhang", card, world.feishu.controls(card.current_content)[0])
    world.run_until(at("16 13:30"))
    assert not task.completed_at

    world.press("zhang", task.item, "done", note="已上线")
    world.run_until(at("16 15:00"))
    assert task.completed_at
    assert ["张三" in each["content"] and "已上线" in each["content"] for each in task.comments] == [True]


@pytest.mark.slow
def test_a_decisions_note_is_not_said_to_be_written_there(world, task):
    world.press("zhang", task.item, "blocked", note="等商户号")
    world.run_until(at("16 14:00"))
    world.tap("lead", "作决定")

    assert "也会写入任务系统" not in str(cards(world, "lead")[-1].current_content)
    own = str(cards(world, "zhang")[0].current_content)
    assert own.index("现在情况怎么样") < own.index("等商户号") < own.index("✔")


@pytest.mark.slow
def test_a_managers_date_moves_the_due_date_and_the_decision_still_arrives(world, task):
    world.press("zhang", task.item, "blocked")
    world.run_until(at("16 18:55"))
    world.press("lead", task.item, "decide", until=at("19 10:00"))
    world.run_until(at("19 13:00"))

    assert WorkItem.objects.get().due == at("19 10:00")
    assert sent(world, task.item, since="16 18:55") == ["17 09:00 decision zhang", "19 12:10 ask zhang"]


def test_a_write_that_fails_is_told_to_its_person(world, task):
    world.feishu.tasks.scopes.remove("task:comment:write")
    world.press("zhang", task.item, "on_it", note="在对最后一批")
    world.run_until(at("16 14:00"))

    assert ["没能写进任务系统" in each.text for each in cards(world, "zhang")] == [False, True]


@pytest.mark.parametrize(("back", "state"), [("17 10:00", "quiet"), (None, "closed")])
def test_a_row_that_vanishes_keeps_its_answer_until_that_has_run_out(world, back, state):
    asked(world)
    world.press("zhang", "T1", "later", until=at("19 10:00"))
    put_item("T1", {"state": "cancelled", "missing_since": at("16 13:00")}, source="test")
    world.run_until(at(back or "19 13:00"))
    if back:
        put_item("T1", {"state": "open"}, source="test")
        world.run_until(at("19 11:00"))

    assert (concern().state, sent(world, since="16 13:00")) == (state, [])
