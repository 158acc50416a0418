from collections import Counter

import pytest

from outreach.managing import hold_team, lift_hold
from outreach.models import Message
from people.models import Person
from tests.story import asked, at, cards, change, concern, escalated, overdue, reasons, sent


def emergency(world, item="T1", **fields):
    world.item(
        item, **{"title": "订单服务不可用", "owner": "zhang", "kind": "incident", "priority": "critical", **fields}
    )


def test_a_card_takes_ten_matters_most_urgent_first_and_the_rest_follow(world):
    for number in range(11):
        overdue(world, f"T{number:02}")
    overdue(world, "URGENT", priority="critical")
    world.run_until(at("16 13:00"))

    lines = [line for line in world.transcript() if line.to == "zhang"]
    assert Counter(f"{line.at:%H:%M}" for line in lines) == {"12:10": 10, "12:20": 2}
    assert lines[0].about == "URGENT"


def test_every_wait_at_the_gate_has_its_reason_once(world):
    change(world, "zhang", interaction_policy={"max_proactive_contacts_per_day": 1})
    overdue(world)
    world.run_until(at("17 10:00"))

    assert sent(world) == ["16 12:10 ask zhang", "17 09:00 remind zhang"]
    assert reasons() == [
        *("overdue", "overdue", "gathering", "awaiting_answer"),
        *("no_answer", "daily_limit", "awaiting_answer"),
    ]


def test_the_cooldown_outlasts_a_short_wait_and_a_new_concern(world):
    change(world, "zhang", interaction_policy={"reply_timeout_hours": 0.5})
    asked(world)
    overdue(world, state="done")
    overdue(world, state="open")
    world.run_until(at("16 17:00"))

    assert sent(world) == ["16 12:10 ask zhang", "16 16:10 ask zhang"]


def test_drafts_are_written_and_going_live_starts_from_the_first_step(world):
    world.policy(mode="draft")
    overdue(world, priority="high")
    world.run_until(at("18 10:00"))
    assert list(Message.objects.values_list("recipient", "status")) == [("zhang", "draft"), ("lead", "draft")]

    world.policy(mode="live")
    world.run_until(at("18 11:00"))
    assert sent(world) == ["18 10:10 ask zhang", "18 10:20 report lead"]


def test_a_ladder_interrupted_by_draft_mode_starts_again(world):
    asked(world)
    world.policy(mode="draft")
    world.run_until(at("17 10:00"))
    world.policy(mode="live")
    world.run_until(at("17 11:00"))

    assert sent(world) == ["16 12:10 ask zhang", "17 10:10 ask zhang"]


def test_a_pilot_sends_only_its_own_departments_matters(world):
    world.policy(live_departments=["市场部"])
    overdue(world)
    overdue(world, "T2", owner="zhao")
    world.run_until(at("16 13:00"))

    assert (sent(world), sent(world, "T2")) == ([], ["16 12:10 ask zhao"])


@pytest.mark.slow
def test_paused_stops_even_emergencies_and_replies_and_loses_nothing(world):
    world.policy(mode="paused")
    emergency(world)
    world.say("wang", "在吗")
    world.run_until(at("16 22:00"))
    assert world.feishu.messages == []

    world.policy(mode="live")
    world.run_until(at("17 09:30"))
    assert sent(world)[0] == "16 22:00 ask zhang"
    assert [message.at for message in cards(world, "wang")] == [at("17 09:00")]


@pytest.mark.slow
def test_a_team_hold_keeps_back_all_but_emergencies_until_it_ends(world):
    hold_team(Person.objects.get(pk="head"), at("18 09:00"), "团建")
    overdue(world)
    overdue(world, "T2", owner="zhao")
    emergency(world, "I1", owner="wang")
    world.press("wang", "I1", "done")
    world.run_until(at("18 10:00"))

    assert sent(world) == ["18 09:00 ask zhang"]
    assert (sent(world, "T2")[0], sent(world, "I1")) == ("16 12:10 ask zhao", ["16 09:00 ask wang"])
    assert "team_hold" in reasons()


def test_lifting_a_hold_lets_its_matters_go(world):
    lead = Person.objects.get(pk="lead")
    hold = hold_team(lead, at("27 09:00"))
    asked(world)
    lift_hold(lead, hold.pk)
    world.settle()

    assert sent(world) == ["16 13:00 ask zhang"]


@pytest.mark.slow
def test_emergencies_have_a_daily_limit_of_their_own(world):
    world.policy(daily_emergency_limit=2, daily_outreach_limit=1, emergency_timeout_minutes=1000)
    asked(world)
    for item in ("I1", "I2", "I3"):
        emergency(world, item)
    world.run_until(at("17 00:00"))

    assert [sent(world, item)[0] for item in ("I1", "I2", "I3")] == [
        *("16 13:00 ask zhang", "16 13:00 ask zhang", "17 00:00 ask zhang")
    ]


def test_an_incident_raised_to_critical_at_night_goes_at_once(world):
    world.run_until(at("16 23:00"))
    emergency(world, priority="normal")
    world.run_until(at("16 23:30"))
    emergency(world)

    assert sent(world) == ["16 23:30 ask zhang"]


def test_in_an_emergency_leave_means_unreachable(world):
    change(world, "zhang", leave=[(at("16 00:00"), at("20 00:00"))])
    change(world, "lead", leave=[(at("16 00:00"), at("20 00:00"))])
    emergency(world)

    assert sent(world) == ["16 09:00 escalate head"]


def test_a_critical_task_is_no_emergency(world):
    world.run_until(at("16 23:00"))
    overdue(world, priority="critical")
    world.run_until(at("17 09:05"))

    assert sent(world) == ["17 09:00 ask zhang"]


@pytest.mark.slow
def test_a_message_held_overnight_is_dropped_when_the_work_is_done(world):
    escalated(world)
    world.run_until(at("17 18:55"))
    change(world, "head", leave=[(at("17 18:00"), at("19 00:00"))])
    world.run_until(at("18 12:00"))
    heard = sent(world)
    overdue(world, state="done")
    world.run_until(at("20 19:00"))

    assert (sent(world), concern().reason) == (heard, "item_done")


def test_going_live_reports_no_question_that_was_only_a_draft(world):
    world.policy(mode="draft")
    change(world, "zhang", leave=[(at("16 12:12"), at("18 00:00"))])
    overdue(world, priority="high")
    overdue(world, "T2", title="裁员名单")
    world.run_until(at("16 12:15"))
    world.item("T2", state="cancelled")
    world.policy(mode="live")
    world.run_until(at("18 10:00"))

    assert (sent(world), sent(world, "T2")) == (["18 09:00 ask zhang", "18 09:10 report lead"], [])
