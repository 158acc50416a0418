from datetime import timedelta

import pytest

from concerns.danger import Work, cause_lines, foresee, load_outlook
from facts.models import WorkItem, WorkStatus
from people.models import Person, Policy
from people.worktime import WorkingTime
from tests.story import at

NOW, FRIDAY = at("16 13:00"), at("20 18:00")


def task(pk, due=None, on=(), **fields):
    return WorkItem(pk=pk, title=pk, due_at=due, depends_on=list(on), **fields)


def outlook(*items, **expected):
    statuses = {pk: WorkStatus(expected_at=moment) for pk, moment in expected.items()}
    return foresee(Work({each.pk: each for each in items}, statuses, lambda _: WorkingTime()), Policy(), NOW)


def causes(found):
    return {pk: [(cause.item.pk, cause.why) for cause in each.causes] for pk, each in found.dangers.items()}


@pytest.mark.parametrize(
    ("blocker", "expected", "why"),
    [
        (task("B", at("16 10:00")), {}, "overdue"),
        (task("B", at("16 12:00")), {}, None),
        (task("B", at("16 10:00"), last_activity_at=at("16 12:00")), {}, None),
        (task("B", at("23 10:00")), {}, "due_later"),
        (task("B", FRIDAY), {}, None),
        (task("B"), {"B": at("23 10:00")}, "expected_later"),
        (task("B"), {"B": at("19 10:00")}, None),
    ],
)
def test_what_puts_a_launch_in_danger(blocker, expected, why):
    found = outlook(task("launch", FRIDAY, ["B"]), blocker, **expected)
    assert causes(found) == ({"launch": [("B", why)]} if why else {})


@pytest.mark.parametrize("due", [at("16 12:30"), at("23 13:01"), None])
def test_only_work_that_is_yet_to_fall_due_and_soon_is_in_danger(due):
    assert causes(outlook(task("launch", due, ["B"]), task("B", at("16 10:00")))) == {}


def test_its_own_status_is_a_danger_however_far_off_the_date():
    due = FRIDAY + timedelta(days=60)
    found = outlook(task("launch", due), launch=due + timedelta(days=1))
    assert (causes(found), found.held_up) == ({"launch": [("launch", "expected_later")]}, {})


def test_unknown_dependencies_circles_and_long_chains_harm_nothing():
    chain = [task(f"C{n}", on=[f"C{n + 1}", "launch", "nowhere"]) for n in range(3000)]
    assert causes(outlook(task("launch", FRIDAY, ["launch", "C0"]), *chain)) == {}

    found = outlook(task("launch", FRIDAY, ["C0"]), *chain, task("C3000", at("16 10:00"), ["C0"]))
    assert causes(found) == {"launch": [("C3000", "overdue")]}


def test_a_blocker_takes_the_highest_priority_of_what_it_holds_up():
    blocker, other = task("B", at("16 10:00"), priority="low"), task("other", priority="low")
    found = outlook(task("A", FRIDAY, ["B"]), task("Z", FRIDAY, ["B", "other"], priority="critical"), blocker, other)
    assert (found.priority_of(blocker), found.priority_of(other)) == ("critical", "low")
    assert [each.pk for each in found.held_up["B"]] == ["Z", "A"]


def test_the_loader_takes_the_same_queries_for_any_amount_of_work(world, django_assert_num_queries):
    def add(n, **blocker):
        fields = {"title": "数据迁移脚本", "owner_id": "wang", "due_at": at("23 10:00")} | blocker
        WorkItem.objects.create(pk=f"B{n}", **fields)
        WorkItem.objects.create(pk=f"L{n}", title="上线", owner_id="zhang", due_at=FRIDAY, depends_on=[f"B{n}"])

    for n in range(20):
        add(n)
    add(20, state="done")
    add(21, title="裁员名单")
    add(22, confidence=0.5)
    reader = Person.objects.get(pk="zhang")

    with django_assert_num_queries(8):
        found = load_outlook()
        lines = cause_lines(found.dangers["L0"], reader)
    assert set(found.dangers) == {f"L{n}" for n in range(20)}
    assert lines == ["它依赖的「数据迁移脚本」（王五）要到3月23日（星期一）10:00才到期。"]
