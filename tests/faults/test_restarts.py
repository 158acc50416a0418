"""A database that is locked, a long stop, and a restore."""

import threading
from contextlib import contextmanager

import pytest
from django.db import connection

from facts.models import Fact
from outreach.models import Message
from qinghai import late_presses
from tests.story import asked, at, cards, concern, overdue, sent
from tests.waiting import wait

EMERGENCY = {"kind": "incident", "priority": "critical"}


@pytest.fixture(autouse=True)
def own_folder(settings, tmp_path, monkeypatch):
    settings.QINGHAI_HOME = tmp_path
    monkeypatch.setattr(late_presses, "PATIENCE_SECONDS", 0.2)


@contextmanager
def locked():
    """On SQLite, as another process would: past this one's queue for the write lock."""
    has_it, is_over = threading.Event(), threading.Event()

    def hold():
        connection.ensure_connection()
        is_sqlite = connection.vendor == "sqlite"
        connection.connection.execute("BEGIN IMMEDIATE" if is_sqlite else "BEGIN; LOCK facts_fact IN EXCLUSIVE MODE")
        has_it.set()
        is_over.wait()
        connection.close()

    holder = threading.Thread(target=hold)
    holder.start()
    assert has_it.wait(30)
    try:
        yield
    finally:
        is_over.set()
        holder.join()


def press_done(world):
    card = cards(world, "zhang")[0]
    done = next(each for each in world.feishu.controls(card.content) if each["behaviors"][0]["value"]["do"] == "done")
    return late_presses.receive_in_time(world.feishu.press_event("ou_zhang", card, done))["toast"]


@pytest.mark.django_db(transaction=True)
def test_a_press_while_the_database_is_locked_is_answered_kept_and_acted_on_once(world):
    asked(world)
    with locked():
        assert press_done(world)["type"] == "success"
    assert (len(late_presses.waiting()), concern().is_open) == (1, True)
    for _ in range(2):
        late_presses.store_waiting()
        wait(world, minutes=5)
    world.run_until(at("17 12:00"))
    [card] = cards(world, "zhang")
    assert (concern().reason, Fact.objects.filter(fact_type="press").count()) == ("said_done", 1)
    assert ("✔" in card.current_text, late_presses.waiting()) == (True, [])


@pytest.mark.django_db(transaction=True)
def test_a_kept_press_that_no_longer_applies_is_explained_and_one_that_cannot_be_kept_is_refused(world, tmp_path):
    asked(world)
    with locked():
        (tmp_path / "presses").touch()
        assert press_done(world)["type"] == "warning"
        (tmp_path / "presses").unlink()
        press_done(world)
    world.item("T1", state="cancelled")
    late_presses.store_waiting()
    world.settle()
    assert "没能处理" in cards(world, "zhang")[-1].text


def test_after_two_weeks_down_an_old_incident_waits_for_the_morning(world):
    overdue(world, **EMERGENCY)
    world.skip_to(at("31 02:00"))
    world.run_until(at("31 09:45"))
    assert sent(world) == [
        "16 09:00 ask zhang",
        "31 09:00 remind zhang",
        "31 09:00 report lead",
        "31 09:30 escalate lead",
    ]


@pytest.mark.parametrize("was", [None, "normal"])
def test_an_incident_that_is_new_or_newly_critical_still_wakes_its_owner(world, was):
    world.policy(notice_incidents=False)
    if was:
        overdue(world, kind="incident", priority=was)
    world.skip_to(at("31 02:00"))
    overdue(world, **EMERGENCY)
    world.policy(notice_incidents=True)
    wait(world, minutes=31)
    assert sent(world)[0] in ("31 02:00 ask zhang", "31 02:30 ask zhang")


def test_a_card_that_is_newer_than_the_restored_backup_is_not_called_someone_elses(world):
    asked(world)
    Message.objects.update(key="another")
    assert "/todo" in press_done(world)["content"]
