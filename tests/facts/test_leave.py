import pytest
from django.apps import apps
from django.core import serializers
from django.utils import timezone

from concerns.models import Concern
from facts.models import Fact, InboxEntry, Source
from facts.sources import leave
from facts.sources.polling import POLLERS
from people.models import Leave, Person
from qinghai.intake import receive_feishu_event
from sandbox.feishu.approvals import REASON
from tests.story import at, concern, overdue, sent


@pytest.fixture
def approvals(world, settings):
    settings.LANGUAGE_CODE = "en"
    Source.objects.create(name="请假", kind="leave", poll_minutes=1440)
    world.settle()
    return world.feishu.approvals


def poll(world):
    Source.objects.update(due_at=timezone.now())
    world.settle()
    return Source.objects.get()


def deliver(world, events):
    for event in events:
        receive_feishu_event(event)
        world.settle()


def monday_off(approvals, code="L1", person="zhang"):
    return approvals.grant_leave(code, f"ou_{person}", at("16 09:00"), at("16 18:00"))


def leaves():
    return list(Leave.objects.values_list("starts_at", "ends_at"))


MONDAY = [(at("16 00:00"), at("17 00:00"))]


def test_an_event_that_comes_during_a_poll_brings_the_next_one_forward(world, approvals, monkeypatch, time_machine):
    def overtaken(source):
        leave.poll(source)
        time_machine.move_to(at("16 09:01").timestamp(), tick=False)
        leave.reverted(source, "L1")

    monkeypatch.setitem(POLLERS, "leave", overtaken)
    assert poll(world).due_at == at("16 09:06")


@pytest.mark.slow
def test_leave_holds_back_a_card_until_the_person_is_back(world, approvals):
    events = monday_off(approvals)
    approvals.calls_to_throttle = 1
    assert not poll(world).is_fresh
    world.feishu.expire_tokens()
    poll(world)
    deliver(world, events + events)
    assert leaves() == MONDAY
    overdue(world, due="2026-03-13 10:00")
    world.run_until(at("17 10:00"))
    assert [line[:5] for line in sent(world)] == ["17 09"]
    world.item("T1", state="done")
    assert concern().state == Concern.State.CLOSED


@pytest.mark.parametrize("order", ["1", "2", "12", "21", "p", "p12", "1p2p"])
def test_however_it_is_told_it_is_one_leave_and_a_revert_takes_it_back(world, approvals, order):
    events = dict(zip("12", monday_off(approvals), strict=True))
    for step in order:
        poll(world) if step == "p" else deliver(world, [events[step]])
    assert leaves() == MONDAY
    deliver(world, approvals.revert_leave("L1"))
    world.run_until(at("16 09:05"))
    assert leaves() == []


def test_a_revert_that_overtakes_the_approval_still_counts(world, approvals):
    granted = monday_off(approvals)
    deliver(world, approvals.revert_leave("L1") + granted)
    assert leaves() == []


def test_a_poll_takes_leave_back_only_when_feishu_calls_it_withdrawn(world, approvals):
    deliver(world, monday_off(approvals) + monday_off(approvals, "L2", "wang"))
    del approvals.leaves["L1"]
    approvals.revert_leave("L2")
    poll(world)
    assert Leave.objects.get().person_id == "zhang"


def test_new_dates_replace_the_old(world, approvals):
    approvals.grant_leave("L1", "ou_zhang", at("16 09:00"), at("18 18:00"))
    poll(world)
    approvals.leaves["L1"].ends_at = at("16 18:00")
    poll(world)
    assert leaves() == MONDAY


def test_a_request_that_amends_another_takes_its_place(world, approvals):
    deliver(world, approvals.grant_leave("L0", "ou_zhang", at("16 09:00"), at("20 18:00")))
    amended = monday_off(approvals)
    amended[1]["event"]["origin_instance_code"] = "L0"
    deliver(world, amended)
    assert leaves() == MONDAY


def test_an_hour_a_day_is_not_the_whole_of_those_days(world, approvals):
    events = approvals.grant_leave("L1", "ou_zhang", at("16 17:00"), at("17 18:00"), in_days=False)
    events[1]["event"]["leave_range"] = [[f"2026-03-{day} 17:00:00", f"2026-03-{day} 18:00:00"] for day in (16, 17)]
    deliver(world, events)
    assert leaves() == [(at("16 17:00"), at("16 18:00")), (at("17 17:00"), at("17 18:00"))]


def test_the_times_of_an_event_are_the_persons_own(world, approvals):
    Person.objects.filter(pk="zhang").update(timezone="Europe/London")
    deliver(world, approvals.grant_leave("L1", "ou_zhang", at("16 13:30"), at("16 18:00")))
    assert leaves() == [(at("16 21:30"), at("17 08:00"))]


def test_leave_that_a_manager_changed_or_deleted_stays_so(world, approvals):
    first, second = zip(monday_off(approvals), monday_off(approvals, "L2", "wang"), strict=True)
    deliver(world, first)
    Leave.objects.filter(person="zhang").update(ends_at=at("19 00:00"))
    Leave.objects.filter(person="wang").delete()
    deliver(world, [*second, *approvals.revert_leave("L1")])
    poll(world)
    assert leaves() == [(at("16 00:00"), at("19 00:00"))]


def test_the_reason_reaches_no_table_even_from_a_malformed_event(world, approvals):
    broken = monday_off(approvals, "L2", "wang")[0]
    broken["event"] |= {"leave_start_time": "明天", "leave_pregnancy_age": "怀孕五个月"}
    deliver(world, [broken, *monday_off(approvals)])
    assert "dates of the leave cannot be read" in InboxEntry.objects.get().error
    poll(world)
    everything = serializers.serialize("json", [row for model in apps.get_models() for row in model.objects.all()])
    assert "明天" in everything
    assert not [secret for secret in (REASON, "病假", "怀孕") if secret in everything]


def test_nothing_is_kept_of_a_stranger_or_while_the_source_is_off(world, approvals):
    deliver(world, monday_off(approvals, person="stranger"))
    Source.objects.update(is_enabled=False)
    deliver(world, monday_off(approvals))
    assert not Fact.objects.exists()


def test_everyone_is_asked_about_in_batches_and_one_hidden_person_costs_no_other(world, approvals):
    for number in range(50):
        Person.objects.create(display_name="同事").channel_bindings.create(channel_id=f"ou_{number}")
    monday_off(approvals)
    approvals.hidden_from_attendance = {"ou_wang"}
    assert poll(world).last_error == "Feishu does not show the leave of: 王五"
    approvals.requests.clear()
    assert poll(world).is_fresh
    assert (leaves(), len(approvals.requests)) == (MONDAY, 3)


def test_lost_access_is_named_and_takes_no_leave_away(world, approvals):
    monday_off(approvals)
    poll(world)
    approvals.hidden_from_attendance = {f"ou_{person.pk}" for person in Person.objects.all()}
    assert "data range" in poll(world).last_error
    approvals.missing_scopes = {"attendance:task:readonly"}
    assert "lacks attendance:task:readonly" in poll(world).last_error
    assert leaves() == MONDAY
