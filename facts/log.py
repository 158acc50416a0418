"""Writing to the Fact log."""

import json
import re
from datetime import datetime
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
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
        "content": storable(json.loads(json.dumps(content, cls=DjangoJSONEncoder))),
        "person": person,
        "item": item,
        "occurred_at": occurred_at or timezone.now(),
    }
    fact, is_new = (
        Fact.objects.get_or_create(key=key, defaults=fields) if key else (Fact.objects.create(**fields), True)
    )
    # Results of outreach, and of an audit, never start outreach.
    if is_new and fact_type not in (Fact.Type.OUTREACH_RESULT, Fact.Type.SELF_REVIEW):
        inbox.put(fact)
    return fact


def storable_text(text: str) -> str:
    """PostgreSQL refuses a NUL and UTF-8 has no lone surrogate, but neither is a reason to lose what was said."""
    return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def storable(value: Any) -> Any:
    if isinstance(value, dict):
        return {storable_text(name): storable(each) for name, each in value.items()}
    if isinstance(value, list):
        return [storable(each) for each in value]
    return storable_text(value) if isinstance(value, str) else value
