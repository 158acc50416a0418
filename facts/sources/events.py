"""Events that sources push. They are stored as they come, and understood later by a worker."""

import json
from hashlib import sha256
from typing import Any, Literal

from django.db import transaction

from facts import inbox
from facts.log import write_fact
from facts.models import Fact

Sender = Literal["feishu", "gitlab", "telegram"]


def store_event(sender: Sender, payload: dict[str, Any], event_id: str = "") -> Fact:
    """`payload` must already be rid of what we never keep. With no id, a repeat is known by its content."""
    identity = event_id or json.dumps(payload, sort_keys=True)
    key = f"{sender}:{sha256(identity.encode(errors='replace')).hexdigest()}"
    return write_fact(Fact.Type.EVENT, source=sender, key=key, content=payload)


@transaction.atomic
def keep_malformed(sender: Sender, payload: Any, error: Exception) -> None:
    """It shows on the health page with its error, where an admin can have it tried again."""
    fact = store_event(sender, payload if isinstance(payload, dict) else {"body": payload})
    inbox.record_failure(fact, error, is_final=True)
