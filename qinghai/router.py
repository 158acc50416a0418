"""Hands each new fact to the layer that acts on it."""

from django.db import transaction

from connectors.feishu.events import parse_event
from facts import inbox
from facts.models import Fact
from facts.sources import feishu_events
from facts.trackers import gitlab
from outreach.follow_up import attend_to
from outreach.work_state import note_fact
from qinghai.intake import receive_feishu_event
from qinghai.telegram_intake import read_update
from skills.chat.presses import handle_press


def route(fact: Fact) -> None:
    if fact.fact_type == Fact.Type.PRESS:
        handle_press(fact)
    elif fact.fact_type == Fact.Type.EVENT:
        _interpret(fact)
    else:
        with transaction.atomic():
            if inbox.take(fact):
                if fact.item_id:
                    attend_to(fact.item_id)
                note_fact(fact)


def _interpret(fact: Fact) -> None:
    """This may call the source, so it is outside any transaction, and safe to do twice."""
    if fact.source == "gitlab":
        gitlab.interpret(fact)
    elif fact.source == "telegram":
        read_update(fact.content)
    elif parse_event(fact.content):
        # A message or a press is stored as an event only when it could not be read, and now it can be.
        receive_feishu_event(fact.content)
    else:
        feishu_events.interpret(fact)
    inbox.take(fact)
