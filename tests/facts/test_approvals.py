import pytest
from django.core import serializers
from django.utils import timezone

from concerns.models import Concern
from facts.models import Fact, InboxEntry, Source, WorkItem
from people.models import Person
from qinghai.intake import receive_feishu_event
from sandbox.feishu.approvals import CONTENT
from tests.story import at, cards, concern


@pytest.fixture
def approvals(world, settings):
    settings.LANGUAGE_CODE, settings.FEISHU_EVENTS = "en", "websocket"
    world.feishu.approvals.add_form("BUY", "采购申请")
    Source.objects.create(name="采购", kind="approval", address="BUY", poll_minutes=1440)
    return world.feishu.approvals


def poll(world):
    Source.objects.update(due_at=timezone.now())
    world.settle()
    return Source.objects.get()


def deliver(world, events):
    for event in events:
        receive_feishu_event(event)
        world.settle()


@pytest.fixture(params=["poll", "events", "events backwards"])
def tell(request, world, approvals):
    """Each way in which news can arrive."""
    poll(world)
    if request.param == "poll":
        return lambda events: poll(world)
    return lambda events: deliver(world, events if request.param == "events" else [*reversed(events), *events])


def states():
    return dict(WorkItem.objects.values_list("owner", "state"))


def test_from_a_stuck_request_to_a_card_and_on_to_its_closing(world, approvals):
    approvals.submit("BUY", "R1", "ou_zhang", "ou_lead", at=at("13 10:00"))
    approvals.submit("BUY", "R2", "ou_wang", "ou_head")
    approvals.longest_page, approvals.calls_to_throttle = 1, 1
    assert not poll(world).is_fresh
    world.feishu.expire_tokens()
    assert poll(world).is_fresh
    item = WorkItem.objects.get(owner="lead")
    assert (item.kind, item.title, item.waiting_since) == ("approval", "采购申请 from 张三", at("13 10:00"))

    world.run_until(at("16 11:00"))
    assert "采购申请" in cards(world, "lead")[0].text
    decided = approvals.decide("R1", "ou_lead")
    deliver(world, decided + decided)
    assert concern(item.pk).state == Concern.State.CLOSED
    assert (states(), len(world.feishu.messages)) == ({"lead": "done", "head": "open"}, 1)
    assert CONTENT not in serializers.serialize("json", [*Fact.objects.all(), *WorkItem.objects.all()])


def test_each_approver_has_an_item_until_they_decide_or_pass_it_on(approvals, tell):
    tell(approvals.submit("BUY", "R1", "ou_zhang", "ou_lead", "ou_chen"))
    assert states() == {"lead": "open", "chen": "open"}
    tell(approvals.decide("R1", "ou_lead") + approvals.decide("R1", "ou_chen", "TRANSFERRED", then="ou_head"))
    assert states() == {"lead": "done", "chen": "cancelled", "head": "open"}
    tell(approvals.decide("R1", "ou_head", "REJECTED"))
    assert states()["head"] == "done"


def test_a_withdrawn_request_is_cancelled(approvals, tell):
    tell(approvals.submit("BUY", "R1", "ou_zhang", "ou_lead"))
    tell(approvals.end("R1"))
    assert states() == {"lead": "cancelled"}


def test_a_request_first_heard_of_when_it_is_over_leaves_nothing(approvals, tell):
    tell(approvals.submit("BUY", "R1", "ou_zhang", "ou_lead") + approvals.decide("R1", "ou_lead"))
    assert states() == {}


def test_a_search_that_lags_neither_reopens_nor_closes(world, approvals):
    approvals.submit("BUY", "R1", "ou_zhang", "ou_lead")
    poll(world)
    approvals.lagging_search = approvals.pending_rows("BUY")
    deliver(world, approvals.decide("R1", "ou_lead") + approvals.submit("BUY", "R2", "ou_zhang", "ou_head"))
    world.run_until(at("16 09:01"))
    poll(world)
    assert states() == {"lead": "done", "head": "open"}


def test_a_quiet_poll_is_one_call_and_the_form_is_subscribed_to_once(world, approvals):
    approvals.submit("BUY", "R1", "ou_zhang", "ou_lead", "ou_stranger")
    poll(world)
    poll(world)
    assert [call.path.rpartition("/")[2] for call in approvals.requests] == ["search", "R1", "subscribe", "search"]


def test_a_subscription_that_exists_is_no_fault(world, approvals):
    approvals.subscribed.add("BUY")
    assert poll(world).last_error == ""


def test_without_the_scope_to_subscribe_it_says_so_and_polls_on(world, approvals):
    approvals.missing_scopes = {"approval:definition"}
    source = poll(world)
    assert source.is_fresh
    assert "lacks approval:definition" in source.last_error
    approvals.missing_scopes = set()
    world.run_until(at("17 09:00"))
    assert (Source.objects.get().last_error, approvals.subscribed) == ("", {"BUY"})


def test_lost_access_is_named_and_closes_nothing(world, approvals):
    approvals.submit("BUY", "R1", "ou_zhang", "ou_lead")
    poll(world)
    approvals.forms.clear()
    assert "no approval form" in poll(world).last_error
    approvals.missing_scopes = {"approval:approval:readonly"}
    assert "lacks approval:approval:readonly" in poll(world).last_error
    assert states() == {"lead": "open"}


def test_an_unknown_approver_owns_their_item_once_they_are_bound(world, approvals):
    approvals.submit("BUY", "R1", "ou_outsider", "ou_new", "")
    poll(world)
    assert list(WorkItem.objects.values_list("title", "owner")) == [("采购申请", None)]
    Person.objects.create(pk="new", display_name="新人").channel_bindings.create(channel_id="ou_new")
    poll(world)
    assert states() == {"new": "open"}


def test_an_unreadable_request_blocks_no_other_and_a_vanished_one_is_cancelled(world, approvals):
    approvals.submit("BUY", "R1", "ou_zhang", "ou_lead")
    approvals.submit("BUY", "R2", "ou_zhang", "ou_head")
    approvals.instances["R1"]["task_list"][0]["start_time"] = "soon"
    assert poll(world).last_error == "These requests could not be read: R1"
    del approvals.instances["R2"]
    poll(world)
    assert states() == {"head": "cancelled"}


def test_an_event_that_meets_a_fault_is_made_up_for_by_a_poll(world, approvals):
    poll(world)
    approvals.calls_to_throttle = 2
    deliver(world, approvals.submit("BUY", "R1", "ou_zhang", "ou_lead"))
    assert states() == {}
    world.run_until(at("16 09:05"))
    assert (states(), InboxEntry.objects.count()) == ({"lead": "open"}, 0)


def test_nothing_is_kept_of_a_form_that_is_not_watched(world, approvals):
    approvals.add_form("PAY", "调薪申请")
    deliver(world, approvals.submit("PAY", "R1", "ou_zhang", "ou_lead"))
    assert not Fact.objects.exists()
