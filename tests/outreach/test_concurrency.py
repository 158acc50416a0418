"""Real threads on real connections. On PostgreSQL these exercise the row locks, on SQLite the write lock."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import time_machine
from django.db import connection

from concerns.core import evaluate_all
from concerns.models import Concern
from outreach.models import Message
from qinghai.intake import receive_feishu_event
from stages.registry import stages
from tests.story import at, cards, concern, overdue, sent, speaking

pytestmark = pytest.mark.django_db(transaction=True)


def on_its_own_connection(work):
    try:
        return work()
    finally:
        connection.close()


def together(*jobs):
    start = threading.Barrier(len(jobs))

    def run(job):
        start.wait()
        return on_its_own_connection(job)

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def work_off(but=()):
    while any(stage.step() for name, stage in stages().items() if name not in but):
        pass


def jump_to(when):
    """Moves the clock without doing the work that falls due on the way."""
    return time_machine.travel(at(when).timestamp(), tick=False)


def test_four_workers_make_one_concern_a_matter_and_one_card(world):
    items = [f"T{number}" for number in range(6)]
    for item in items:
        overdue(world, item)
    with jump_to("16 12:00"):
        together(*[lambda: [evaluate_all([item]) for item in items]] * 4)
    with jump_to("16 12:10"):
        together(*[work_off] * 4)

    assert (Concern.objects.count(), Message.objects.count(), len(world.feishu.messages)) == (6, 1, 1)


def test_a_message_delivered_to_two_listeners_at_once_gets_one_reply(world):
    event = world.feishu.message_event("ou_zhang", "在吗")
    together(*[lambda: receive_feishu_event(event)] * 2)
    together(*[work_off] * 2)

    assert len(cards(world, "zhang")) == 1


@pytest.mark.parametrize("written_at", ["17 10:19", "17 10:29"], ids=["before the timer", "before the card leaves"])
@pytest.mark.slow
def test_a_reply_that_is_still_being_read_stops_the_escalation(world, model, written_at):
    is_reading, may_finish = threading.Event(), threading.Event()
    understand = speaking({"answers": [{"question": 0, "meaning": "done"}]})

    def slow_reader(request):
        if request.system.startswith("You read"):
            is_reading.set()
            may_finish.wait(60)
        return understand(request)

    model.script = slow_reader
    overdue(world)
    world.run_until(at(written_at))
    receive_feishu_event(world.feishu.message_event("ou_zhang", "做完了"))
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(on_its_own_connection, stages()["replies"].step)
        assert is_reading.wait(60)
        for when in ("17 10:31", "17 10:45"):
            with jump_to(when):
                work_off(but=["replies"])
        may_finish.set()
        reading.result()
    world.run_until(at("17 12:00"))

    assert (sent(world, since="17 00:00"), concern().reason) == ([], "said_done")


def test_of_two_opposite_presses_at_once_only_one_counts(world):
    overdue(world)
    world.run_until(at("16 13:00"))
    world.press("zhang", "T1", "blocked", by="zhao")
    world.run_until(at("16 14:00"))
    (card,) = cards(world, "lead")
    presses = [world.feishu.press_event("ou_lead", card, each) for each in world.feishu.controls(card.content)[:2]]

    responses = together(*[lambda press=press: receive_feishu_event(press) for press in presses])

    assert sorted(response["toast"]["type"] for response in responses) == ["success", "warning"]
