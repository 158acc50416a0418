"""What the benchmarks' figures rest on, counted and not timed."""

import re
import threading
import time
from contextlib import nullcontext
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from concerns.models import Decision, Intent
from concerns.scan import scan
from connectors.feishu import pace
from console.api.serializers import save_item
from outreach.channels import ORDINARY_PACE, URGENT_PACE
from outreach.models import Message
from people.models import Policy
from qinghai.celery import app
from sandbox.bench.matters import hold_questions, late_tasks, round_the_clock_company
from sandbox.bench.open_work import fill_open_work
from sandbox.bench.work_done import gate, rechecks
from stages import registry, tasks
from stages.queued_sqlite3.turns import Turns, giving_way
from stages.registry import due_stages, stages
from tests.story import at, cards, overdue

INCIDENT = {"title": "支付中断", "kind": "incident", "priority": "critical"}


def use_up(allowance):
    taken = 0
    while allowance.take():
        taken += 1
    return taken


def test_a_scan_with_nothing_new_makes_ten_queries_and_no_model_call(db, model, django_assert_num_queries):
    fill_open_work(100)
    decisions = Decision.objects.count()
    with django_assert_num_queries(10):
        assert scan() == 0
    assert (Decision.objects.count(), model.requests) == (decisions, [])


def test_a_sweep_at_rest_is_one_query(world, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert due_stages() == []


def queries_of(stage):
    with CaptureQueriesContext(connection) as queries:
        assert stages()[stage].step()
    # The clock's reading is stored once for each address, which an earlier test's stand-in may have had.
    return len([each for each in queries if not re.search("SAVEPOINT|clockreading", each["sql"])])


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL takes its locks in statements of their own")
@pytest.mark.parametrize("owners", [2, 12])
def test_a_batch_costs_the_same_queries_however_many_cards_it_holds(feishu, owners):
    round_the_clock_company(300)
    late_tasks(range(300 - owners, 300))
    Policy.objects.update(overdue_grace_hours=2)
    scan()

    assert {stage: queries_of(stage) for stage in ("facts", "gate", "send")} == {"facts": 21, "gate": 26, "send": 63}
    assert len(feishu.messages) == owners


def test_one_bad_matter_holds_up_none_of_its_batch(feishu):
    round_the_clock_company(30)
    hold_questions(range(20, 25), until=timezone.now())
    Intent.objects.filter(recipient="p000022").update(reason="unheard_of")
    with pytest.raises(ValueError, match="unheard_of"):
        stages()["gate"].step()
    stages()["send"].step()

    assert sorted(each.open_id for each in feishu.messages) == ["ou_20", "ou_21", "ou_23", "ou_24"]


@pytest.mark.parametrize("benchmark", [gate, rechecks])
def test_the_gate_and_an_edit_do_no_work_for_what_they_do_not_touch(db, benchmark):
    (line,) = benchmark(40)

    assert line.endswith("| holds"), line


def test_urgent_stages_have_their_own_queue_which_a_worker_started_the_old_way_serves(monkeypatch):
    queues = {}
    for name in ("gate", "gate_urgent", "replies"):
        stages()
        monkeypatch.setattr(registry._tasks[name], "apply_async", lambda queue, name=name: queues.update({name: queue}))
        registry.call(name)

    assert queues == {"gate": "celery", "gate_urgent": "urgent", "replies": "urgent"}
    assert set(app.amqp.queues.consume_from) == {"celery", "urgent"}


def test_an_emergency_passes_waiting_cards_without_a_trip_by_the_broker(feishu, monkeypatch):
    round_the_clock_company(30)
    hold_questions(range(20, 30), until=timezone.now())
    monkeypatch.setattr(registry, "call", lambda name: None)
    save_item("INC", INCIDENT | {"owner": "p000005"}, source="api")
    tasks.sweep()
    assert [message.open_id for message in feishu.messages] == ["ou_5"]


def test_cards_stop_short_of_feishus_rates_and_leave_room_for_what_is_urgent(db):
    ordinary, urgent = [], []
    with time_machine.travel(at("16 09:00").timestamp(), tick=False) as clock:
        for _ in range(39):
            ordinary.append(use_up(ORDINARY_PACE))
            clock.shift(pace.SECOND)
        assert ORDINARY_PACE.opens_at() == at("16 09:01") + timedelta(seconds=1)
        for _ in range(2):
            urgent.append(use_up(URGENT_PACE))
            clock.shift(pace.SECOND)
    assert (max(ordinary), sum(ordinary), urgent) == (25, 975, [25, 0])


def test_a_card_waits_for_room_and_an_emergency_does_not(world):
    overdue(world)
    overdue(world, "T2", owner="wang")
    world.run_until(at("16 12:10") - timedelta(seconds=0.5))
    use_up(ORDINARY_PACE)
    world.run_until(at("16 12:10"))
    assert (Message.objects.filter(status="ready", failures=0).count(), world.feishu.messages) == (2, [])

    world.item("T2", **INCIDENT)
    assert [message.open_id for message in world.feishu.messages] == ["ou_wang"]

    world.run_until(at("16 12:11"))
    assert [card.at for card in cards(world, "zhang")] == [at("16 12:10") + timedelta(seconds=0.75)]
    assert len(cards(world, "wang")) == 1


def test_background_writers_let_others_pass(monkeypatch):
    monkeypatch.setattr("stages.queued_sqlite3.turns.COURTESY_SECONDS", 600)
    turns, order = Turns(), []

    def write(name):
        with giving_way() if name == "card" else nullcontext():
            assert turns.take(60)
            order.append(name)
            turns.give_back()

    assert turns.take(0)
    assert not turns.take(0)
    threads = [threading.Thread(target=write, args=[name]) for name in ("card", "press", "emergency")]
    for waiting, thread in enumerate(threads, start=1):
        thread.start()
        while len(turns._places) < waiting:
            time.sleep(0.001)
    turns.give_back()
    for thread in threads:
        thread.join()
    assert order == ["press", "emergency", "card"]
