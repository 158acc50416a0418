"""Writing to the Fact log."""

import json
import re
from datetime import datetime
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import IntegrityError, transaction
from django.utils import timezone

from facts import inbox
from facts.models import Fact, WorkItem
from people.models import Person

UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@transaction.atomic
def write_fact(
    fact_type: Fact.Type,
    *,
    source: str,
    content: dict[str, Any],
    person: Person | None = None,
    item: WorkItem | None = None,
    occurred_at: datetime | None = None,
    key: str | None = None,
) -> Fact:
    """Store a fact and put it in the inbox. A `key` seen before stores nothing, and returns the earlier fact."""
    fields = {
        "fact_type": fact_type,
        "source": source,
        "content": _as_stored(content),
        "person": person,
        "item": item,
        "occurred_at": occurred_at or timezone.now(),
    }
    if not key:
        fact, is_new = Fact.objects.create(**fields), True
    elif fact_type == Fact.Type.EVENT:
        fact, is_new = _create_or_get(key, fields)
    else:
        fact, is_new = Fact.objects.get_or_create(key=key, defaults=fields)
    # Results of outreach, and of an audit, never start outreach.
    if is_new and fact_type not in (Fact.Type.OUTREACH_RESULT, Fact.Type.SELF_REVIEW):
        inbox.put(fact)
    return fact


def new_fact(
    fact_type: Fact.Type, source: str, content: dict[str, Any], person_id: str | None, item_id: str | None = None
) -> Fact:
    """Not yet stored, for a caller that stores many at once."""
    about = {"person_id": person_id, "item_id": item_id}
    return Fact(fact_type=fact_type, source=source, content=_as_stored(content), occurred_at=timezone.now(), **about)


@transaction.atomic
def store_facts(facts: list[Fact]) -> None:
    inbox.put(*Fact.objects.bulk_create(facts))


def _as_stored(content: dict[str, Any]) -> Any:
    return storable(json.loads(json.dumps(content, cls=DjangoJSONEncoder)))


def _create_or_get(key: str, fields: dict[str, Any]) -> tuple[Fact, bool]:
    """Events come in floods and are nearly always new, so they are not looked for first."""
    try:
        with transaction.atomic():
            return Fact.objects.create(key=key, **fields), True
    except IntegrityError:
        return Fact.objects.get(key=key), False


def storable_text(text: str) -> str:
    """PostgreSQL refuses a NUL and UTF-8 has no lone surrogate, but neither is a reason to lose what was said."""
    return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def storable(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable_text(name): storable(each) for name, each in value.items()}
    if isinstance(value, list):
        return [storable(each) for each in value]
    return storable_text(value) if isinstance(value, str) else value
