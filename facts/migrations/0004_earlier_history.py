from collections.abc import Iterable, Iterator
from datetime import date, datetime
from itertools import groupby, islice
from operator import attrgetter
from typing import Any

from django.db import migrations

TERMS = ("kind", "due_at", "due_on", "priority", "project")
BATCH = 500


def write_history(apps: Any, schema_editor: Any) -> None:
    """From the facts, which for older items are all that is known."""
    Fact, ItemEvent = apps.get_model("facts", "Fact"), apps.get_model("facts", "ItemEvent")
    alias = schema_editor.connection.alias
    facts = Fact.objects.using(alias).filter(fact_type__in=["item", "activity"], item__isnull=False)
    in_order = facts.exclude(item__kind="silence").order_by("item_id", "pk").iterator()
    events = (ItemEvent(**each) for _, its in groupby(in_order, attrgetter("item_id")) for each in _events(its))
    while batch := list(islice(events, BATCH)):
        ItemEvent.objects.using(alias).bulk_create(batch)


def _events(facts: Iterable[Any]) -> Iterator[dict[str, Any]]:
    state, terms = None, {"kind": "task", "priority": "normal"}
    for fact in facts:
        event, news = {"item_id": fact.item_id, "person_id": fact.person_id, "at": fact.occurred_at}, fact.content
        if fact.fact_type == "activity":
            yield event | {"type": "activity"}
            continue
        terms |= {name: _value(name, news[name]) for name in TERMS if name in news}
        was, state = state, news.get("state", state or "open")
        if was is None:
            since = datetime.fromisoformat(news["waiting_since"]) if "waiting_since" in news else fact.occurred_at
            yield event | terms | {"type": "opened", "at": min(since, fact.occurred_at)}
        if state != (was or "open"):
            yield event | (terms | {"type": "opened"} if state == "open" else {"type": state})
        elif was == "open":
            if "owner" in news:
                yield event | {"type": "assigned"}
            if news.keys() & TERMS:
                yield event | terms | {"type": "changed"}


def _value(name: str, stored: Any) -> Any:
    parse = {"due_at": datetime.fromisoformat, "due_on": date.fromisoformat}.get(name)
    return parse(stored) if parse and stored else stored


class Migration(migrations.Migration):
    dependencies = [("facts", "0003_item_history")]
    operations = [migrations.RunPython(write_history, migrations.RunPython.noop)]
