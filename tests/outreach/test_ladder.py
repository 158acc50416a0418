import pytest

from facts.models import Fact
from tests.story import asked, at, buttons, cards, change, concern, escalated, overdue, sent


def test_the_whole_ladder_is_written_back_as_facts(world):
    escalated(world)
    world.press("lead", "T1", "dismiss")

    results = [fact.content for fact in Fact.objects.filter(fact_type="outreach_result")]
    assert [(each["target_person_id"], each["status"], each["escalation_round"]) for each in results] == [
        *(("zhang", "sent", 1), ("zhang", "timeout", 1), ("zhang", "sent", 1), ("zhang", "timeout", 1)),
        *(("zhang", "escalated", 1), ("lead", "sent", 2), ("lead", "replied", 2), ("lead", "resolved", 2)),
    ]
    assert results[0]["message_sent"] in cards(world, "zhang")[0].text
    assert (results[0]["authorization_level"], results[0]["channel"], results[0]["topic"]) == (
        "L1",
        "feishu",
        "overdue",
    )
    assert (results[-2]["reply_summary"], results[-1]["resolved"]) == ("Stop following", True)


def test_a_reminder_names_who_hears_next_and_an_escalation_says_what_was_tried(world):
    escalated(world)

    assert "4 个工作小时内还没有结论，我会请李雷帮忙" in cards(world, "zhang")[1].text
    assert "12:10 我询问了张三\n3月16日（星期一）16:20 我提醒了张三" in cards(world, "lead")[0].text


@pytest.mark.slow
def test_a_stalled_matter_stays_quiet_until_it_becomes_more_urgent(world):
    overdue(world)
    world.run_until(at("23 10:00"))
    assert (concern().state, sent(world, since="19 00:00")) == ("stalled", [])

    overdue(world, priority="high")
    world.run_until(at("23 11:00"))
    assert sent(world, since="19 00:00") == ["23 10:10 escalate boss"]


@pytest.mark.slow
def test_a_late_answer_still_counts(world):
    overdue(world)
    world.run_until(at("23 10:00"))
    world.press("zhang", "T1", "done")

    assert concern().reason == "said_done"


@pytest.mark.slow
def test_a_new_manager_gets_a_full_escalation_and_the_old_card_is_void(world):
    escalated(world)
    change(world, "zhang", report_to="chen")
    world.run_until(at("17 12:00"))

    assert sent(world, since="17 11:00") == ["17 11:10 escalate chen"]
    assert "take" not in buttons(world, cards(world, "lead")[0])
    assert "不需要你答复" in world.press("lead", "T1", "dismiss")
    assert concern().is_open


@pytest.mark.slow
def test_a_manager_put_in_below_the_holder_is_not_skipped(world):
    overdue(world, priority="high")
    world.run_until(at("18 10:00"))
    change(world, "zhang", report_to="chen")
    world.run_until(at("19 10:00"))

    assert [step.split(" ", 2)[2] for step in sent(world, since="18 10:00")] == ["remind head", "escalate chen"]


def test_an_escalation_that_has_not_left_goes_to_the_manager_of_the_moment(world):
    asked(world)
    world.press("zhang", "T1", "not_mine")
    change(world, "zhang", report_to="chen")
    world.run_until(at("16 14:00"))

    assert sent(world, since="16 13:00") == ["16 13:10 escalate chen"]


@pytest.mark.slow
def test_a_delegate_takes_over_when_the_leave_begins(world):
    change(world, "lead", leave=[(at("17 12:00"), at("27 00:00"))], delegate="chen")
    escalated(world)
    world.run_until(at("17 13:00"))

    assert sent(world, since="17 10:00") == ["17 10:30 escalate lead", "17 12:10 escalate chen"]


@pytest.mark.slow
def test_without_a_delegate_the_matter_waits_for_the_manager(world):
    change(world, "lead", leave=[(at("17 00:00"), at("20 00:00"))])
    overdue(world)
    world.run_until(at("20 10:00"))

    assert sent(world, since="17 00:00") == ["20 09:00 escalate lead"]


def test_someone_who_leaves_while_we_wait_is_reported_as_unreachable(world):
    asked(world)
    change(world, "zhang", status="left")
    world.run_until(at("16 14:00"))

    assert sent(world, since="16 13:00") == ["16 13:10 escalate lead"]
    assert "我联系不上张三" in cards(world, "lead")[0].text


def test_an_unreachable_manager_is_named_and_the_reach_is_not_stretched(world):
    for person in ("zhang", "lead"):
        change(world, person, interaction_policy={"allow_proactive_ping": False})
    overdue(world)
    world.run_until(at("20 19:00"))

    assert sent(world) == ["16 12:10 escalate head", "16 16:20 remind head"]
    assert "我联系不上李雷" in cards(world, "head")[0].text


def test_someone_with_no_manager_stalls_after_the_reminder(world):
    overdue(world, owner="boss")
    world.run_until(at("18 19:00"))

    assert (sent(world), concern().state) == (["16 12:10 ask boss", "16 16:20 remind boss"], "stalled")


def test_a_report_follows_the_person_to_their_new_manager(world):
    overdue(world, priority="high")
    world.run_until(at("16 12:15"))
    change(world, "zhang", report_to="chen")
    world.run_until(at("16 13:00"))

    assert sent(world) == ["16 12:10 ask zhang", "16 12:25 report chen"]


@pytest.mark.slow
def test_leave_entered_after_the_wait_ran_out_still_stops_the_escalation(world):
    overdue(world)
    world.run_until(at("17 10:25"))
    change(world, "zhang", leave=[(at("17 09:00"), at("19 09:00"))])
    world.run_until(at("19 11:00"))

    assert sent(world, since="17 00:00") == ["19 10:30 escalate lead"]


def test_a_matter_that_a_manager_took_goes_to_their_successor(world):
    escalated(world)
    world.press("lead", "T1", "take")
    change(world, "zhang", report_to="chen")
    world.run_until(at("17 12:00"))

    assert sent(world, since="17 11:00") == ["17 11:10 escalate chen"]


@pytest.mark.slow
def test_a_manager_is_not_skipped_because_their_delegate_has_had_the_matter(world):
    change(world, "head", leave=[(at("16 00:00"), at("19 00:00"))], delegate="lead")
    overdue(world, priority="high")
    world.run_until(at("19 10:00"))

    assert sent(world, since="17 15:00") == ["19 09:00 escalate head"]
