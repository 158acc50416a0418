"""The buttons and pickers of a message. A control's value names only the card, the matter and what to do."""

from typing import Any

from django.utils.translation import gettext as _

from concerns.models import Intent
from outreach.answers.questions import answers_for, is_for_a_manager
from outreach.channels.face import Control
from outreach.models import Answer, Message
from outreach.snapshot import Snapshot

Meaning = Answer.Meaning


def for_matter(snapshot: Snapshot, message: Message, intent: Intent) -> list[Control]:
    target, offered = {"card": message.key, "matter": intent.pk}, answers_for(snapshot.matter_of(intent), intent)
    labels = {
        Meaning.APPROVE: _("Approve"),
        Meaning.REJECT: _("Refuse"),
        Meaning.TAKE: _("I will handle it"),
        Meaning.DONE: _("It is done") if intent.concern_id else _("All is well"),
        Meaning.BLOCKED: _("Blocked: ask my manager"),
        Meaning.NOT_MINE: _("It is not mine"),
        Meaning.NOT_A_PROMISE: _("That was not a promise"),
        Meaning.DISMISS: _("Stop following"),
    }
    pressable = [meaning for meaning in labels if meaning in offered]
    controls = [Control("button", labels[do], target | {"do": do}, is_main=do == pressable[0]) for do in pressable]
    if Meaning.LATER in offered:
        prompt = _("Ask me again after…") if is_for_a_manager(intent) else _("It will be done by…")
        controls.append(Control("time", prompt, target | {"do": Meaning.LATER}))
    if Meaning.BLOCKED in offered:
        effect = _(
            "I will tell them that you are waiting, and follow up with them instead of you. Their manager is told; "
            "for another department, a manager approves first."
        )
        prompt = _("Waiting for a colleague? I will ask them…")
        controls.append(Control("person", prompt, target | {"do": Meaning.BLOCKED}, effect=effect))
    if Meaning.HAND_TO in offered:
        controls.append(_hand_over(_("Hand it to a colleague…"), target))
    return controls


def for_message(snapshot: Snapshot, message: Message) -> list[Control]:
    target, controls = {"card": message.key}, []
    if message.buttons:
        # More than two do not fit side by side on a phone.
        kind: Any = "option" if len(message.buttons) > 2 else "button"
        return [
            Control(kind, each["label"], target | {"do": each["do"], "matter": each["matter"]})
            for each in message.buttons
        ]
    if message.in_reply_to_id:
        return []
    if sum(Meaning.DISMISS in answers_for(snapshot.matter_of(each), each) for each in snapshot.said_by(message)) > 1:
        controls.append(Control("button", _("Stop following all of these"), target | {"do": Meaning.DISMISS}))
        controls.append(_hand_over(_("Hand all of these to a colleague…"), target))
    asides = {"useful": _("Useful"), "not_useful": _("Not useful")} if message.was_useful is None else {}
    asides["why"] = _("Why was I contacted?")
    return controls + [Control("aside", label, target | {"do": do}) for do, label in asides.items()]


def _hand_over(prompt: str, target: dict[str, Any]) -> Control:
    effect = _("I will tell them that a manager handed it over, and follow up with them from now on.")
    return Control("person", prompt, target | {"do": Meaning.HAND_TO}, effect=effect)
