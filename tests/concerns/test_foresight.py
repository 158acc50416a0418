import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from concerns.scan import scan
from facts.items import put_item
from facts.models import WorkItem, WorkStatus
from operations.stuck import without_a_next_step
from people.models import Person
from tests.story import at, cards, change, concern, overdue, sent

LAUNCH = "星河正式上线"


def quiet(world, **fields):
    """Opened on Monday at 09:00, so that its owner is asked a week later."""
    world.policy(notice_quiet=True)
    world.item("T1", title="客户工单排查", owner="zhang", **fields)


def flag(world, when):
    world.run_until(at(when))
    put_item("T1", {"flagged_at": at(when), "flagged_in": "星河研发群"}, source="chat")
    world.settle()


def launch(world, **fields):
    world.policy(notice_danger=True)
    world.item("L", **{"title": LAUNCH, "owner": "wang", "due": "2026-03-20 18:00", "depends_on": ["T1"], **fields})


def test_quiet_work_is_asked_about_once_until_it_moves_again(world):
    quiet(world)
    world.run_until(at("24 12:00"))
    assert not without_a_next_step().exists()

    world.activity("zhang", "T1")
    world.run_until(at("31 19:00"))
    assert sent(world) == ["23 09:00 ask zhang", "31 12:10 ask zhang"]


def test_work_that_waits_for_someone_outside_is_quiet_only_from_when_it_stops(world):
    quiet(world, stage="waiting")
    world.run_until(at("24 10:00"))
    world.item("T1", stage="")
    world.run_until(at("31 19:00"))
    assert sent(world) == ["31 10:10 ask zhang"]


def test_quiet_work_goes_to_no_manager_when_its_owner_cannot_be_reached(world):
    change(world, "zhang", interaction_policy={"allow_proactive_ping": False})
    quiet(world)
    world.run_until(at("25 19:00"))
    assert (sent(world), concern().reason) == ([], "asked_once")


def test_the_owner_of_quiet_work_can_still_ask_for_help(world):
    quiet(world)
    world.run_until(at("23 12:00"))
    world.press("zhang", "T1", "not_mine")
    world.run_until(at("23 13:00"))
    assert sent(world)[1:] == ["23 12:10 escalate lead"]


def test_overdue_work_that_loses_its_date_leaves_the_ladder(world):
    world.policy(notice_quiet=True, quiet_hours=1)
    overdue(world)
    world.run_until(at("16 13:00"))
    world.item("T1", due=None)
    world.run_until(at("19 19:00"))
    assert sent(world) == ["16 12:10 ask zhang", "16 16:10 ask zhang"]


def test_a_risk_flag_becomes_one_question(world):
    overdue(world, due="2026-03-30 18:00")
    flag(world, "16 10:00")
    flag(world, "16 17:00")
    world.run_until(at("25 19:00"))

    assert sent(world) == ["16 10:10 ask zhang"]
    assert "星河研发群" in world.transcript()[0].text
    assert not concern().is_open


def test_flagged_work_that_then_falls_due_is_chased_as_usual(world):
    overdue(world, due="2026-03-17 10:00")
    flag(world, "16 10:00")
    world.run_until(at("17 17:00"))
    assert [line.split(" ", 2)[2] for line in sent(world)] == ["ask zhang", "ask zhang", "remind zhang"]


def test_a_date_given_for_flagged_work_stands_when_it_falls_due(world):
    overdue(world, due="2026-03-17 10:00")
    flag(world, "16 10:00")
    world.run_until(at("16 11:00"))
    world.press("zhang", "T1", "later", until=at("19 10:00"))
    world.run_until(at("19 17:00"))
    assert sent(world) == ["16 10:10 ask zhang", "19 12:10 ask zhang", "19 16:20 remind zhang"]


@pytest.mark.parametrize(("priority", "told"), [("low", []), ("normal", ["wang"]), ("critical", ["lead", "wang"])])
def test_one_warning_for_a_task_in_danger(world, priority, told):
    overdue(world)
    launch(world, priority=priority)
    world.run_until(at("23 09:00"))
    warnings = [line for line in sent(world, "L") if "heads_up" in line]
    assert sorted(warnings) == [f"16 12:10 heads_up {person}" for person in told]


def test_nothing_is_said_of_a_danger_that_passes_before_the_cards_leave(world):
    overdue(world)
    launch(world, priority="high")
    world.run_until(at("16 12:05"))
    world.item("L", state="cancelled")
    world.run_until(at("16 14:00"))

    assert (sent(world, "L"), sent(world)) == ([], ["16 12:10 ask zhang"])
    assert LAUNCH not in world.transcript()[0].text


def test_whoever_said_that_it_will_be_late_is_not_warned_of_it(world):
    launch(world, priority="high")
    WorkStatus.objects.create(item_id="L", person_id="wang", expected_at=at("24 10:00"))
    world.run_until(at("16 19:00"))
    assert [line.split(" ", 2)[2] for line in sent(world, "L")] == ["heads_up lead"]


def test_a_low_priority_blocker_is_chased_with_the_priority_of_what_it_holds_up(world):
    overdue(world, priority="low")
    launch(world, priority="high", due="2026-03-16 15:00")
    world.run_until(at("16 16:00"))

    assert sent(world) == ["16 12:10 ask zhang", "16 12:20 report lead"]
    assert concern().assessment["grounds"]["impact"] == "holds_up"
    assert concern().is_open, "the launch's date has passed, and it is still held up"

    world.policy(notice_danger=False)
    assert concern().reason == "low_impact"


def test_an_incident_never_becomes_an_emergency_by_what_it_holds_up(world):
    world.run_until(at("16 18:50"))
    world.item("T1", title="订单服务变慢", owner="zhang", kind="incident", due="2026-03-25 10:00")
    launch(world, priority="critical")
    world.run_until(at("17 08:00"))
    assert (WorkItem.objects.get(pk="T1").effective_priority, sent(world)) == ("critical", [])


def test_the_scan_takes_the_same_queries_however_much_is_in_danger(world):
    def queries(first, last):
        for n in range(first, last):
            WorkItem.objects.create(pk=f"B{n}", title="脚本", owner_id="zhang", due_at=at("25 10:00"))
            fields = {"owner_id": "wang", "due_at": at("20 18:00"), "priority": "high", "depends_on": [f"B{n}"]}
            WorkItem.objects.create(pk=f"L{n}", title=LAUNCH, **fields)
        with CaptureQueriesContext(connection) as news:
            scan()
        with CaptureQueriesContext(connection) as no_news:
            scan()
        return len(news), len(no_news)

    world.policy(notice_danger=True, notice_quiet=True)
    assert queries(0, 2) == queries(2, 20)


@pytest.mark.parametrize("is_reachable", [True, False])
def test_an_owner_hears_that_their_manager_is_told_only_if_that_can_be_done(world, is_reachable):
    Person.objects.filter(pk="lead").update(allow_proactive_ping=is_reachable)
    overdue(world, due="2026-04-17")
    launch(world, priority="high")
    world.run_until(at("16 10:00"))
    assert ("李雷" in cards(world, "wang")[-1].text) == is_reachable
