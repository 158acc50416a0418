"""The ladder decides from a snapshot alone. These tests have no database, so a query would fail them."""

from datetime import timedelta

from concerns.core import begin_concern
from concerns.models import Intent
from concerns.reasons import Reason
from concerns.steps import Plan
from facts.models import WorkItem
from outreach.ladder import moves
from outreach.ladder.timers import follow_up
from outreach.matter import Matter
from people.company import Company
from people.models import ChannelBinding, Person, Policy
from tests.story import at


def test_a_whole_ladder_is_decided_with_no_database():
    head = Person(pk="head", display_name="吴敏")
    lead = Person(pk="lead", display_name="李雷", report_to=head)
    zhang = Person(pk="zhang", display_name="张三", report_to=lead)
    people = {each.pk: each for each in (head, lead, zhang)}
    bindings = {pk: [ChannelBinding(channel_id=pk)] for pk in people}
    company = Company(at("16 12:00"), Policy(mode="live"), people, bindings=bindings)
    item = WorkItem(pk="T1", title="对账", owner=zhang, due_at=at("16 10:00"), waiting_since=at("16 09:00"))
    matter = Matter(**vars(begin_concern(item, Reason.OVERDUE, company, Plan(company.now))))
    matter.concerns = [matter.concern]
    moves.ask(matter, matter.turn, zhang, Reason.OVERDUE)

    while matter.concern.state != "stalled":
        (step,) = matter.unsent
        step.status = Intent.Status.CARDED
        moves.record_delivery(matter.plan, matter, step, matter.now)
        matter.company = Company(**vars(company) | {"now": matter.concern.due_at + timedelta(minutes=1)})
        follow_up(matter)

    assert [f"{each.kind} {each.recipient_id}" for each in matter.intents] == [
        *("ask zhang", "remind zhang", "escalate lead", "remind lead", "escalate head", "remind head")
    ]
