"""What the ladder does with the word of a source that may be out of date, or of a promise that was only overheard."""

import pytest

from facts.items import put_item
from facts.models import Fact, Source, WorkItem
from outreach.models import Message
from people.models import Person
from qinghai.intake import receive_feishu_event
from tests.story import TITLE, asked, at, buttons, cards, concern, escalated, sent, speaking


@pytest.fixture
def task(world):
    """In a list that is polled only every other day."""
    link = world.feishu.tasks.add_list("支付")
    task = world.feishu.tasks.add_task("支付", TITLE, "ou_zhang", due=at("16 10:00"))
    Source.objects.create(name="支付", kind="task_list", address=link, poll_minutes=48 * 60)
    world.settle()
    return task


@pytest.fixture
def promise(world):
    world.feishu.groups.add("oc_dev")
    Source.objects.create(name="研发群", kind="chat", address="oc_dev", poll_minutes=48 * 60)
    receive_feishu_event(world.feishu.groups.say("oc_dev", "ou_zhang", "我今天上午十点前把方案发出来"))
    world.run_until(at("16 13:00"))
    return WorkItem.objects.get().pk


@pytest.mark.parametrize(("done_at", "steps"), [("16 09:30", []), ("16 15:00", ["16 12:10 ask zhang"])])
@pytest.mark.slow
def test_the_source_is_polled_before_anyone_is_written_to(world, task, done_at, steps):
    world.run_until(at(done_at))
    task.complete()
    world.run_until(at("17 12:00"))

    assert sent(world, WorkItem.objects.get().pk) == steps


def test_switching_a_source_off_closes_its_concerns(world, task):
    world.run_until(at("16 13:00"))
    source = Source.objects.get()
    source.is_enabled = False
    source.save()
    world.settle()

    assert concern(WorkItem.objects.get().pk).reason == "source_off"


def test_an_incident_from_a_failing_source_wakes_its_owner_but_no_manager(world):
    failing = Source.objects.create(name="后端", kind="gitlab", address="shop/backend", poll_minutes=600)
    fields = {"title": "订单服务不可用", "kind": "incident", "priority": "critical", "origin": failing}
    put_item("T1", fields | {"owner": Person.objects.get(pk="zhang")}, source="gitlab")
    world.run_until(at("16 12:00"))

    assert sent(world) == ["16 09:00 ask zhang", "16 09:30 remind zhang"]


@pytest.mark.slow
def test_nobody_is_reported_as_not_answering_while_leave_cannot_be_read(world):
    source = Source.objects.create(name="请假", kind="leave", due_at=None)
    escalated(world)
    assert sent(world, since="17 00:00") == []

    source.delete()
    world.settle()
    assert sent(world, since="17 00:00") == ["17 11:00 escalate lead"]


def test_a_confidential_title_is_on_its_owners_card_and_nowhere_else(world, model):
    model.script = speaking()
    asked(world, title="机密议题 #12")
    WorkItem.objects.update(private_title="收购案数据泄露")
    world.run_until(at("17 11:00"))

    assert "收购案" in cards(world, "zhang")[-1].text
    elsewhere = [cards(world, "lead")[0].text, *(request.user for request in model.requests)]
    elsewhere += [*Message.objects.values_list("text", flat=True), *map(str, Fact.objects.values_list("content"))]
    assert not [text for text in elsewhere if "收购案" in text]


@pytest.mark.slow
def test_an_ignored_promise_is_let_go_and_reaches_no_manager(world, promise):
    world.run_until(at("18 12:00"))

    assert sent(world, promise) == ["16 12:10 ask zhang", "16 16:20 remind zhang"]
    assert "出处：研发群，3月16日（星期一）09:00" in cards(world, "zhang")[0].text
    assert WorkItem.objects.get().state == "cancelled"


def test_its_maker_can_say_that_it_was_not_a_promise(world, promise):
    assert "not_mine" not in buttons(world, cards(world, "zhang")[0])
    world.press("zhang", promise, "not_a_promise")

    assert (WorkItem.objects.get().state, concern(promise).reason) == ("cancelled", "not_a_promise")


@pytest.mark.slow
def test_a_promise_that_its_maker_has_stood_by_climbs_like_any_other(world, promise):
    world.press("zhang", promise, "later", until=at("16 15:00"))
    world.run_until(at("17 16:00"))

    assert sent(world, promise)[-1] == "17 15:30 escalate lead"


def test_a_malformed_group_message_is_kept_without_its_words(world):
    world.feishu.groups.add("oc_hr")
    event = world.feishu.groups.say("oc_hr", "ou_zhang", "下月的名单")
    event["event"]["message"]["create_time"] = "soon"
    receive_feishu_event(event)

    kept = Fact.objects.get(fact_type="event")
    assert "create_time" in kept.inboxentry.error
    assert "名单" not in str(kept.content)
