"""Writing to the Fact log."""

import json
from datetime import datetime
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.utils import timezone

from facts import inbox
from facts.models import Fact, WorkItem
from people.models import Person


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
        "content": json.loads(json.dumps(content, cls=DjangoJSONEncoder)),
        "person": person,
        "item": item,
        "occurred_at": occurred_at or timezone.now(),
    }
    fact, is_new = (
        Fact.objects.get_or_create(key=key, defaults=fields) if key else (Fact.objects.create(**fields), True)
    )
    # Results of outreach never start outreach.
    if is_new and fact_type != Fact.Type.OUTREACH_RESULT:
        inbox.put(fact)
    return fact
