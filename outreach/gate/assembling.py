"""The first pass: putting what is ready for a person on a card, and noting for the rest why it waits."""

from collections.abc import Collection
from typing import Any

from concerns import decisions
from concerns.models import Decision, Intent
from concerns.reasons import Reason
from connectors import llm
from facts.sources.health import confirm
from outreach.gate import holds
from outreach.gate.checking import MOST_MATTERS, card_kind, review_all
from outreach.gate.holds import Hold, Queue
from outreach.gate.traffic import Traffic, load_traffic, strangers
from outreach.models import Message, Section
from outreach.notices import kind_of
from outreach.snapshot import Snapshot, deciding
from outreach.wording.finishing import finish
from outreach.wording.statements import words_of
from people.company import grouped


def assemble(person_id: str) -> None:
    assemble_all([person_id])


def assemble_all(person_ids: Collection[str]) -> None:
    with deciding(waiting_for=person_ids) as snapshot:
        cards = pass_the_gate(snapshot, load_traffic(person_ids, snapshot.company), person_ids)
        # With no model to wait for, the card is finished in the same breath.
        if cards and not llm.is_configured():
            new_to_us = strangers([card.recipient_id for card in cards])
            for card in cards:
                finish(snapshot, card, is_first=card.recipient_id in new_to_us)


def pass_the_gate(snapshot: Snapshot, traffic: Traffic, person_ids: Collection[str]) -> list[Message]:
    """Returns the new cards, which have yet to be worded."""
    review_all(snapshot)
    waiting = [each for each in snapshot.intents if each.status == Intent.Status.WAITING]
    queues = grouped((Queue.of(each, snapshot.company), each) for each in waiting if each.recipient_id in person_ids)
    return list(filter(None, (_next_card(snapshot, traffic, queue, intents) for queue, intents in queues.items())))


def _next_card(snapshot: Snapshot, traffic: Traffic, queue: Queue, waiting: list[Intent]) -> Message | None:
    held = [(each, holds.on_intent(snapshot, traffic, each, queue)) for each in waiting]
    ready = [each for each, hold in held if hold is None]
    on_all = _hold_on_card(snapshot, traffic, queue, ready) if ready else None
    card = _put_on_card(snapshot, queue, ready) if ready and not on_all else None
    for intent, own in held:
        if intent.status == Intent.Status.WAITING:
            hold = own or on_all or Hold(Reason.CARD_SPACING)
            decisions.record_for_intent(snapshot.plan, intent, Decision.Action.HELD, hold.reason, hold.until)
            snapshot.plan.set(intent, check_at=hold.look_again_at(snapshot.plan.now))
    return card


def _hold_on_card(snapshot: Snapshot, traffic: Traffic, queue: Queue, ready: list[Intent]) -> Hold | None:
    if hold := holds.on_person(snapshot.company, traffic, queue) or holds.behind_a_card(traffic, queue):
        return hold
    # Asked while the card gathers, so that the answers are usually in by the time it leaves.
    unconfirmed = holds.unconfirmed_sources(snapshot, ready)
    for source, items in unconfirmed:
        snapshot.plan.call(confirm, source, items)
    return holds.gathering(snapshot.company, queue, ready) or (Hold(Reason.CHECKING_SOURCE) if unconfirmed else None)


def _put_on_card(snapshot: Snapshot, queue: Queue, ready: list[Intent]) -> Message:
    plan, by_matter = snapshot.plan, dict[Any, Intent]()
    ready = sorted(ready, key=_precedence)
    for intent in ready:
        if card_kind(intent) == card_kind(ready[0]):
            by_matter.setdefault(intent.subject or id(intent), intent)
    kind = kind_of(ready[0])
    message = Message(
        recipient=queue.person,
        lane=queue.lane,
        is_draft=queue.is_draft,
        is_private=bool(kind and kind.is_private),
        status=Message.Status.COMPOSING,
        created_at=plan.now,
        due_at=plan.now,
    )
    plan.add(message)
    for intent in list(by_matter.values())[:MOST_MATTERS]:
        section = Section(message=message, intent=intent, **words_of(snapshot, intent).fixed_parts)
        snapshot.sections_of(message).append(plan.add(section))
        plan.set(intent, status=Intent.Status.CARDED, check_at=None)
    return message


def _precedence(intent: Intent) -> tuple[Any, ...]:
    return (
        bool(card_kind(intent)),
        -intent.urgency,
        intent.kind != Intent.Kind.DECISION,
        intent.kind not in Intent.QUESTIONS,
        intent.created_at,
        intent.pk or 0,
    )
