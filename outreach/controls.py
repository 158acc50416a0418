"""The buttons and pickers of a card. A control's value names only the card, the matter and what to do."""

from django.utils.translation import gettext as _

from concerns.models import Intent
from connectors.feishu import elements
from connectors.feishu.elements import Element
from outreach.models import Answer, Message
from outreach.questions import answers_for, is_for_a_manager

Meaning = Answer.Meaning

# The picker for a whole card shares its space with up to ten matters.
COLLEAGUES_FOR_A_WHOLE_CARD = 40


def for_matter(message: Message, intent: Intent, colleagues: list[str], inline_pickers: bool) -> list[Element]:
    """Without `inline_pickers`, a button fetches this matter on a card of its own, where the list has room."""
    target, offered = {"card": message.key, "matter": intent.pk}, answers_for(intent)
    labels = {
        Meaning.APPROVE: _("Approve"),
        Meaning.REJECT: _("Refuse"),
        Meaning.TAKE: _("I will handle it"),
        Meaning.DONE: _("It is done"),
        Meaning.BLOCKED: _("Blocked: ask my manager"),
        Meaning.NOT_MINE: _("It is not mine"),
        Meaning.DISMISS: _("Stop following"),
    }
    pressable = [meaning for meaning in labels if meaning in offered]
    buttons = [elements.button(labels[each], target | {"do": each}, primary=each == pressable[0]) for each in pressable]
    controls = [elements.row(buttons)] if buttons else []
    if Meaning.LATER in offered:
        prompt = _("Ask me again after…") if is_for_a_manager(intent) else _("It will be done by…")
        controls.append(elements.time_picker(prompt, target | {"do": Meaning.LATER}))
    prompts = {
        Meaning.BLOCKED: _("Waiting for a colleague? I will ask them…"),
        Meaning.HAND_TO: _("Hand it to a colleague…"),
    }
    for meaning, prompt in prompts.items():
        if meaning in offered and colleagues:
            picker = _person_picker(prompt, target, meaning, colleagues)
            controls.append(picker if inline_pickers else elements.button(prompt, target | {"do": "choose"}))
    return controls


def for_card(message: Message, intents: list[Intent], colleagues: list[str]) -> list[Element]:
    target = {"card": message.key}
    controls = [elements.rule()]
    if sum(Meaning.DISMISS in answers_for(intent) for intent in intents) > 1:
        controls.append(elements.button(_("Stop following all of these"), target | {"do": Meaning.DISMISS}))
        if nearest := colleagues[:COLLEAGUES_FOR_A_WHOLE_CARD]:
            controls.append(_person_picker(_("Hand all of these to a colleague…"), target, Meaning.HAND_TO, nearest))
    labels = {"why": _("Why was I contacted?")}
    if message.was_useful is None:
        labels = {"useful": _("Useful"), "not_useful": _("Not useful"), **labels}
    return [*controls, elements.row([elements.link_button(label, target | {"do": do}) for do, label in labels.items()])]


def for_reply(message: Message) -> list[Element]:
    if message.in_reply_to and message.in_reply_to.answers.meaningful().exists():
        return [elements.button(_("That is not what I meant"), {"card": message.key, "do": "misread"})]
    return []


def _person_picker(prompt: str, target: Element, meaning: Meaning, colleagues: list[str]) -> Element:
    if meaning == Meaning.BLOCKED:
        effect = _(
            "I will tell them that you are waiting, and follow up with them instead of you. Their manager is told; "
            "for another department, a manager approves first."
        )
    else:
        effect = _("I will tell them that a manager handed it over, and follow up with them from now on.")
    return elements.person_picker(prompt, target | {"do": meaning}, colleagues, effect)
