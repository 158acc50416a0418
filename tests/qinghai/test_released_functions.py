"""The functions that release 118c589 documented stay where they were, and take the same arguments."""

from inspect import signature

import pytest
from django.utils.module_loading import import_string

RELEASED = {
    "concerns.core.evaluate": "item",
    "connectors.llm.ask": "purpose system user shape check seconds on_refusal",
    "outreach.composer.compose_message": "intent seconds",
    "outreach.engine.execute_outreach": "intent",
    "outreach.follow_up.check_escalation": "concern_id",
    "outreach.gate.assemble": "person_id",
    "outreach.outbox.deliver": "message",
    "outreach.presses.handle_press": "fact on_own_button",
    "outreach.replies.handle_reply": "fact reply",
    "outreach.statements.compose_escalation_brief": "history reader",
    "people.context.resolve_person_context": "person_id",
    "people.dialog.absorb_dialog_signal": "person_id source matter blocker progress",
    "people.identity.bootstrap_person": "channel channel_user_id display_name",
    "people.identity.ensure_person": "channel channel_user_id",
    "people.identity.identify_user": "channel channel_user_id",
    "people.org.resolve_escalation_chain": "person_id",
    "people.writing.add_person_event": "person_id kind source content",
    "people.writing.update_work_state": "person_id source",
    "skills.calls.executing.attend_to": "run",
    "skills.chat.messages.handle_message": "fact",
    "skills.turns.advance": "request",
}


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_function_takes_its_arguments_in_their_order(name):
    arguments, now = RELEASED[name].split(), signature(import_string(name))
    assert list(now.parameters)[: len(arguments)] == arguments
    now.bind(**dict.fromkeys(arguments))
