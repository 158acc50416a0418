"""Holding what is about to be said against the world as it is now (N9), and the gate's second check."""

from concerns.intents import drop
from concerns.models import Intent
from concerns.reasons import Reason
from outreach.gate import holds
from outreach.gate.holds import Queue
from outreach.gate.traffic import Traffic
from outreach.ladder.moves import give_up_on, pass_on_topic
from outreach.ladder.review import review
from outreach.models import Message
from outreach.notices import kind_of
from outreach.policy import is_draft, why_unreachable
from outreach.snapshot import Snapshot
from outreach.wording.statements import words_of
from people.models import Policy

MOST_MATTERS = 10


def review_all(snapshot: Snapshot) -> None:
    for matter in snapshot.matters.values():
        review(matter)
    for notice in snapshot.intents:
        if notice.status in Intent.UNSENT and notice.pk in snapshot.notice_words:
            _review_notice(snapshot, notice)


def _review_notice(snapshot: Snapshot, notice: Intent) -> None:
    plan, company = snapshot.plan, snapshot.company
    if isinstance(outdated := snapshot.notice_words[notice.pk], Reason):
        drop(plan, [notice], outdated)
    elif notice.kind == Intent.Kind.SENSITIVE and notice.recipient != company.sensitive_recipient:
        drop(plan, [notice], Reason.LEFT_CHAIN)
        pass_on_topic(plan, company, notice.about, notice.content["topic"])
    elif why := why_unreachable(notice.recipient, company, in_emergency=False):
        give_up_on(plan, notice, why)
    elif notice.status == Intent.Status.DRAFTED:
        is_live = company.policy.mode == Policy.Mode.LIVE and not is_draft(notice, company)
        plan.set(notice, status=Intent.Status.WAITING if is_live else Intent.Status.DRAFTED, check_at=None)


def may_leave(snapshot: Snapshot, traffic: Traffic, message: Message) -> bool:
    """Whether the card is still true, still wanted and still allowed. The snapshot must have been reviewed."""
    queue = Queue(message.recipient, message.lane, message.is_draft)
    return holds.on_person(snapshot.company, traffic, queue) is None and all(
        section.intent.status == Intent.Status.CARDED
        and Queue.of(section.intent, snapshot.company) == queue
        and holds.on_intent(snapshot, traffic, section.intent, queue) is None
        and all(getattr(section, name) == text for name, text in words_of(snapshot, section.intent).fixed_parts.items())
        for section in snapshot.sections_of(message)
    )


def has_more_to_take(snapshot: Snapshot, traffic: Traffic, message: Message) -> bool:
    """Whether a card that has been stuck could take along matters that became ready meanwhile."""
    queue, on_card = Queue(message.recipient, message.lane, message.is_draft), snapshot.said_by(message)
    newer = [
        each
        for each in snapshot.intents
        if each.status == Intent.Status.WAITING and each.created_at > message.created_at
    ]
    return len(on_card) < MOST_MATTERS and any(
        Queue.of(each, snapshot.company) == queue
        and card_kind(each) == card_kind(on_card[0])
        and each.subject not in [shown.subject for shown in on_card]
        and holds.on_intent(snapshot, traffic, each, queue) is None
        for each in newer
    )


def card_kind(intent: Intent) -> str:
    """Intents share a card only if this is the same for them."""
    kind = kind_of(intent)
    return intent.reason if kind and kind.goes_alone else ""
