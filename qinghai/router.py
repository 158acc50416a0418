"""Hands each new fact to the layer that acts on it."""

from django.db import transaction

from facts import inbox
from facts.models import Fact, InboxEntry
from outreach.follow_up import attend_to
from outreach.presses import handle_press
from outreach.replies import handle_reply


def route(entry: InboxEntry) -> None:
    fact = entry.fact
    try:
        _dispatch(fact)
    except Exception as error:
        inbox.record_failure(fact, error)
        raise


def _dispatch(fact: Fact) -> None:
    if fact.fact_type == Fact.Type.PRESS:
        handle_press(fact)
    elif fact.fact_type == Fact.Type.MESSAGE and fact.person and not fact.person.has_left:
        handle_reply(fact)
    else:
        with transaction.atomic():
            if inbox.take(fact) and fact.item_id:
                attend_to(fact.item_id)
