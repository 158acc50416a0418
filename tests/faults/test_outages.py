"""Small tests for the faults that the trial on real processes is after."""

import logging
import socket
import threading

import psycopg
import pytest
from django.db import OperationalError
from django_celery_beat.schedulers import DatabaseScheduler
from kombu import Connection

from qinghai import parts, worker
from qinghai.outage_log import Outage
from tests.story import at, overdue, sent


def test_the_scheduler_outlives_a_database_that_is_down_while_it_reloads(transactional_db, monkeypatch):
    stop, ticks = threading.Event(), []

    def tick(schedule):
        ticks.append(schedule)
        if len(ticks) == 1:
            raise OperationalError
        stop.set()
        return 0

    monkeypatch.setattr(DatabaseScheduler, "tick", tick)
    monkeypatch.setattr(stop, "wait", lambda seconds: stop.is_set())
    parts._keep_time(stop)
    assert len(ticks) == 2


def test_a_worker_does_not_back_off_from_a_redis_that_stays_down(monkeypatch):
    waits = []

    def note(error, seconds):
        waits.append(seconds)
        if len(waits) == 20:
            raise KeyboardInterrupt

    monkeypatch.setattr(worker, "_log_outage", note)
    monkeypatch.setattr("kombu.utils.functional.sleep", lambda seconds: None)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(KeyboardInterrupt):
            worker.EagerConsumer.ensure_connected(None, Connection(f"redis://127.0.0.1:{deaf.getsockname()[1]}"))
    assert max(waits) <= 3


@pytest.mark.parametrize(
    ("cause", "lines"),
    [(psycopg.OperationalError, 1), (psycopg.errors.AdminShutdown, 1), (psycopg.errors.DeadlockDetected, 3)],
)
def test_an_outage_of_postgresql_is_one_line_and_its_other_errors_are_not_hidden(cause, lines):
    error, outage = OperationalError("it failed"), Outage()
    error.__cause__ = cause()
    records = [logging.makeLogRecord({"exc_info": (OperationalError, error, None)}) for _ in range(3)]
    assert sum(map(outage.filter, records)) == lines


def test_a_press_shows_which_chat_to_read_back_when_every_answer_was_lost(world):
    overdue(world)
    world.feishu.lose_next_reply()
    world.run_until(at("16 12:10"))
    world.press("zhang", "T1", "done")

    overdue(world, "T2")
    world.feishu.answer_next("messages", "Bad Gateway", 502)
    world.run_until(at("16 12:20"))
    world.item("T2", state="done")
    overdue(world, "T3")
    world.run_until(at("16 12:35"))
    assert (sent(world, "T2"), sent(world, "T3")) == ([], ["16 12:30 ask zhang"])
