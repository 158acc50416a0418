from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from facts.history import replay
from facts.items import put_item
from facts.models import ItemEvent, WorkItem
from tests.story import at


def story():
    return [(f"{each.at.astimezone(at('16 09:00').tzinfo):%d %H:%M}", each.event, each.person) for each in replay()]


def test_an_items_life_is_replayed_in_its_own_time(world):
    world.item("T1", title="对账", owner="zhang", due="2026-03-20", waiting_since="2026-03-09T10:00")
    world.run_until(at("16 10:00"))
    world.activity("wang", "T1")
    for change in ({"stage": "waiting"}, {"stage": "", "owner": "wang"}, {"title": "改名"}, {"due": "2026-03-27"}):
        world.item("T1", **change)
    put_item("T1", {"state": "done"}, source="test", at=at("16 10:00"))

    assert [each[1:] for each in story()] == [
        *[("opened", "zhang"), ("activity", "wang"), ("waiting", "zhang")],
        *[("assigned", "wang"), ("resumed", "wang"), ("changed", "wang"), ("done", "wang")],
    ]
    assert story()[0][0] == "09 10:00"
    assert [each.due.day for each in replay() if each.due] == [20, 27]


def test_vanishing_and_coming_back_is_no_event_and_no_revision(world):
    world.item("T1", title="对账", owner="zhang")
    world.run_until(at("16 10:00"))
    put_item("T1", {"state": "cancelled", "missing_since": at("16 10:00")}, source="test")
    assert story()[-1] == ("16 10:00", "cancelled", "zhang")

    put_item("T1", {"state": "open"}, source="test")
    item = WorkItem.objects.get()
    assert (item.revision, item.waiting_since, item.missing_since) == (1, at("16 09:00"), None)
    assert story() == [("16 09:00", "opened", "zhang")]


def test_an_upgrade_draws_the_same_history_from_the_facts(world):
    world.item("T1", title="对账", owner="zhang", due="2026-03-20T18:00", waiting_since="2026-03-09T10:00")
    world.activity("wang", "T1")
    for change in ({"owner": "wang"}, {"due": "2026-03-27"}, {"state": "done"}, {"state": "open"}):
        world.item("T1", **change)
    recorded = list(replay())
    ItemEvent.objects.all().delete()

    import_module("facts.migrations.0004_earlier_history").write_history(apps, SimpleNamespace(connection=connection))

    assert (list(replay()), len(recorded)) == (recorded, 6)
