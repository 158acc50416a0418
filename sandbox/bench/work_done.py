"""How much work the core does for a card, for an edit, and for a simulated season."""

import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from concerns.models import Concern
from people.models import Person, Policy
from sandbox.bench.company import person_id
from sandbox.bench.figures import figure
from sandbox.bench.live import running, setup, wait_for
from sandbox.bench.matters import hold_questions, late_tasks, round_the_clock_company
from sandbox.counting.apps import counted
from sandbox.feishu import FeishuStandIn
from sandbox.scenario import BEIJING, Scenario
from sandbox.simulator import simulate
from sandbox.world import world_at
from stages.registry import stages

MOST_STATEMENTS, MOST_SECONDS = 60, 20
MOST_CARDS = 600


def statements(people: int) -> Iterator[str]:
    round_the_clock_company(people)
    owners = range(people - min(people // 5, MOST_CARDS), people)
    late_tasks(owners)
    with running(DJANGO_SETTINGS_MODULE="sandbox.counting.settings") as live:
        time.sleep(1)
        before = counted()
        live.end_the_grace()
        wait_for("the last card", lambda: len(live.feishu.messages) >= len(owners), every=0.25)
        time.sleep(1)
        each = (counted() - before) / len(owners)
    yield f"{people} people, {setup()}; {len(owners)} cards"
    what = "SQL statements a card, of all processes from the scan to the last card"
    yield figure(
        what, f"{each:.1f}", "160 to 190 in release 118c589", f"at most {MOST_STATEMENTS}", each <= MOST_STATEMENTS
    )


def rechecks(people: int) -> Iterator[str]:
    round_the_clock_company(people)
    hold_questions(range(people // 2, people), until=timezone.now() + timedelta(days=1))
    Person.objects.get(pk=person_id(people - 1)).save()
    stages()["changes"].step()
    woken, concerns = Concern.objects.filter(due_at__isnull=False).count(), Concern.objects.count()
    yield figure(
        "Concerns rechecked after one person is edited", str(woken), f"{concerns} are open", "only their 1", woken == 1
    )


def gate(people: int) -> Iterator[str]:
    round_the_clock_company(people)
    # After five cards, 50 items leave none to put off until tomorrow, which saves one statement.
    fifty, few, many = (_gate_queries(people - 1, items) for items in (50, 51, 500))
    what = "Gate queries for five cards to one person with 500 late items"
    yield figure(what, str(many), f"{fifty} with 50 items, {few} with 51", "no more than with 51", many <= few)


def _gate_queries(owner: int, items: int) -> int:
    with FeishuStandIn() as standin, world_at(timezone.now(), standin) as world, transaction.atomic():
        hold_questions([owner] * items, until=timezone.now())
        total = 0
        for _card in range(Policy.current().daily_outreach_limit):
            with CaptureQueriesContext(connection) as queries:
                while stages()["gate"].step():
                    pass
            total += len(queries)
            replace(stages()["send"], allowance=None).step()
            world.skip_to(timezone.now() + timedelta(minutes=Policy.current().merge_window_minutes))
        transaction.set_rollback(True)
    return total


def simulation(people: int) -> Iterator[str]:
    """Nobody ever answers, so each item climbs its whole ladder."""
    start = datetime(2026, 3, 2, 9, tzinfo=BEIJING)
    staff = [{"id": f"p{n}", "name": f"同事{n}", "report_to": "lead"} for n in range(10)]
    managers = [{"id": "head", "name": "吴敏"}, {"id": "lead", "name": "李雷", "report_to": "head"}]
    items = [
        {
            "at": str(start),
            "item": {
                "id": f"T{n}",
                "title": f"任务 {n}",
                "owner": f"p{n % 10}",
                "due": (start + timedelta(days=3 * n)).isoformat(),
            },
        }
        for n in range(30)
    ]
    span = {"start": str(start), "end": str(start + timedelta(days=120))}
    scenario, began = Scenario.model_validate(span | {"people": managers + staff, "events": items}), time.perf_counter()
    messages = len({line.message for line in simulate(scenario)})
    seconds = time.perf_counter() - began
    measured = f"{seconds:.1f} s for {messages} messages"
    yield figure("Simulating 30 items over 120 days", measured, "none", f"{MOST_SECONDS} s", seconds <= MOST_SECONDS)
