import pytest

from concerns.models import Concern, Decision
from facts.models import Fact
from outreach.answers import Refused
from outreach.managing import follow_backlog, ignore_backlog
from people.models import Person
from tests.story import asked, at, change, concern, overdue, sent

LONG_AGO = "2026-02-06 18:00"


def left_alone():
    return list(Decision.objects.filter(action="left_alone").values_list("reason", flat=True))


@pytest.mark.parametrize(
    ("fields", "reason"), [({"priority": "low"}, "low_impact"), ({"confidence": 0.69}, "low_confidence")]
)
def test_what_the_core_holds_back_is_on_record_once(world, fields, reason):
    overdue(world, **fields)
    world.run_until(at("18 19:00"))

    assert sent(world) == []
    assert left_alone() == ["within_grace", reason]


def test_a_rule_that_is_switched_off_notices_nothing(world):
    world.policy(notice_incidents=False)
    world.item("T1", title="订单服务不可用", owner="zhang", kind="incident", priority="critical")
    assert (sent(world), left_alone()) == ([], ["rule_off"])

    world.policy(notice_incidents=True)
    assert sent(world) == ["16 09:00 ask zhang"]


@pytest.mark.parametrize(
    ("due", "leave", "first"),
    [
        ("2026-03-21 12:00", [], "24 09:00"),
        ("2026-03-17", [(at("17 00:00"), at("18 00:00"))], "19 09:00"),
        ("2026-03-17", [], "18 11:10"),
    ],
)
def test_work_that_fell_due_on_a_day_off_or_in_leave_gets_a_day_of_grace(world, due, leave, first):
    change(world, "zhang", leave=leave)
    overdue(world, due=due)
    world.run_until(at(first))

    assert sent(world) == [f"{first} ask zhang"]


def test_activity_closes_the_concern_and_a_new_lull_opens_another(world):
    asked(world)
    world.activity("wang", "T1")
    assert (concern().state, concern().reason) == ("closed", "recent_activity")

    world.run_until(at("17 14:00"))
    assert sent(world) == ["16 12:10 ask zhang", "17 13:10 ask zhang"]


def test_a_change_of_fields_is_not_activity_and_repeats_leave_no_fact(world):
    asked(world)
    overdue(world, title="支付网关迁移方案（二期）")
    overdue(world, title="支付网关迁移方案（二期）")
    world.run_until(at("16 17:00"))

    assert sent(world) == ["16 12:10 ask zhang", "16 16:20 remind zhang"]
    assert (Concern.objects.count(), Fact.objects.filter(fact_type="item").count()) == (1, 2)


def test_what_was_said_done_is_asked_about_again_only_once_the_item_changes(world):
    asked(world)
    world.press("zhang", "T1", "done")
    overdue(world, url="https://tracker.example/T1")
    world.run_until(at("18 10:00"))
    overdue(world, due="2026-03-17 10:00")
    world.run_until(at("18 11:00"))

    assert sent(world) == ["16 12:10 ask zhang", "18 10:10 ask zhang"]


def test_backlog_waits_for_the_manager_to_follow_or_ignore_it(world):
    lead, sun = Person.objects.get(pk="lead"), Person.objects.get(pk="sun")
    overdue(world, due=LONG_AGO)
    overdue(world, "T2", due=LONG_AGO)
    world.run_until(at("17 10:00"))
    assert concern().state == "backlog"

    with pytest.raises(Refused):
        follow_backlog(sun, concern().pk)
    follow_backlog(lead, concern().pk)
    ignore_backlog(lead, concern("T2").pk)
    world.run_until(at("17 12:00"))

    assert (sent(world), sent(world, "T2")) == (["17 10:10 ask zhang"], [])
    assert concern("T2").reason == "backlog_ignored"


def test_what_grew_old_in_draft_mode_is_backlog_when_it_goes_live(world):
    world.policy(mode="draft", backlog_days=2)
    overdue(world)
    world.run_until(at("19 10:00"))
    world.policy(mode="live")
    world.activity("wang", "T1")
    world.run_until(at("20 12:00"))

    assert (sent(world), concern().state) == ([], "backlog")


def test_a_fact_cannot_be_changed(world):
    overdue(world)

    with pytest.raises(ValueError, match="cannot be changed"):
        Fact.objects.get().save()
